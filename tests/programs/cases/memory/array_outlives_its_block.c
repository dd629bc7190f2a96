// what: An array of variable length has ended, but its function has not returned.
// builds: O0
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: kept[10]
// never: has returned
#include "opaque.h"

#include <string.h>

int main(void)
{
    int **kept;
    {
        int *cells[5000 + zero];
        memset(cells, 0, sizeof cells);
        kept = cells;
    }
    return *kept[10]; // CULPRIT
}

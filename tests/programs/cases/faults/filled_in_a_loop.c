// what: fills a failed allocation in a loop
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// hint: unchecked-malloc
// expression: cells
#include "opaque.h"

#include <stdlib.h>

int main(void)
{
    int *cells = malloc(zero - 1);
    for (int i = 0; i < 4; i++)
        cells[i] = i;
}

// what: uses an allocation of a negative size
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// hint: unchecked-malloc
// expression: cells
#include "opaque.h"

#include <stdlib.h>

int main(void)
{
    int count = zero - 1;
    int *cells = malloc(count);
    cells[0] = 1;
}

// what: A wild index reaches unused stack, but nothing has outlived its function.
// builds: O0
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: table
// never: has returned
#include "opaque.h"

#include <stdlib.h>

static OPAQUE int get(long index)
{
    int cell = 1, *table[4] = {&cell, &cell, &cell, &cell};
    getenv("HOME");
    return *table[index]; // CULPRIT
}

int main(void)
{
    return get(zero - 6000);
}

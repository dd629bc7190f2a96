// what: pointers lead to a function and into globals
// builds: O0
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: missing
// states:  <compare>
// states:  <table+8>
// states:  <calls>
#include "opaque.h"

int table[4];

static int compare(void)
{
    return 0;
}

int main(void)
{
    static int calls;
    int (*order)(void) = compare;
    int *cell = table + 2, *missing = nothing;
    void *counter = &calls;
    return *missing + order() + *cell + !counter; // CULPRIT
}

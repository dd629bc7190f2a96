// what: DWARF has applied the step of *p-- already, so p is NULL now, but was not at the access.
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: first || cursor || cursor-- || none
// unnamed: either read may come first
// never: cursor is NULL
#include "opaque.h"

int *volatile start;

OPAQUE void show(void *pointer)
{
    __asm__ volatile("" ::"r"(pointer)
                     : "memory");
}

OPAQUE int pair_sum(int *cursor)
{
    int *first = cursor++;
    show(cursor);
    return *first + *cursor--; // CULPRIT
}

int main(void)
{
    return pair_sum(start);
}

// what: A compare-and-swap that failed stored nothing.
// command: why
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: slot->held
// gcc-O2 expression: slot->held || none
// unnamed: gcc -O2 reaches the member from the result of malloc, and not through the global
#include <stdlib.h>

struct slot {
    int *volatile held;
} * slot;
int other;

__attribute__((noinline)) void clear(void)
{
    slot->held = NULL; // ORIGIN stored
}

__attribute__((noinline)) void try_swap(void)
{
    int *expected = &other;
    __atomic_compare_exchange_n(&slot->held, &expected, &other + 1, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); // INNOCENT
}

int main(void)
{
    slot = malloc(sizeof *slot);
    slot->held = &other;
    clear();
    try_swap();
    return *slot->held;
}

// what: malloc fails under a limit on the address space, and its result is not checked.
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: table
// fact: limit-met
// states: An allocation of 1 GiB has failed.
// states: The limit on the address space (ulimit -v) is 256 MiB
#include <stdlib.h>
#include <sys/resource.h>

int main(void)
{
    setrlimit(RLIMIT_AS, &(struct rlimit){256 << 20, RLIM_INFINITY});
    volatile char *volatile table = malloc(1 << 30);
    table[0] = 1; // CULPRIT
    return 0;
}

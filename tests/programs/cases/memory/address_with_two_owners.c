// what: A pointer was meant for an earlier block at its address, so the later one is not named as its own.
// preload: libfaultline-heap.so
// builds: O0
// ends: SIGABRT
// reports: 1
// kind: heap-corruption
// without: allocated freed
// states: the last of several blocks at that address was freed here
// offers: why
#include <stdlib.h>

int main(void)
{
    char *volatile stale = malloc(24);
    free(stale);
    char *volatile innocent = malloc(24);
    free(innocent);
    free(stale); // CULPRIT
}

// what: a recursion does not crowd out the caller that started it
// preload: libfaultline-heap.so
// builds: O0
// ends: SIGABRT
// reports: 1
// kind: heap-corruption
// states: the block was freed here, in release < main (
#include <stdlib.h>

static void release(void *block, int depth)
{
    if (depth)
        release(block, depth - 1);
    else
        free(block); // ORIGIN freed
}

int main(void)
{
    void *volatile block = malloc(24); // ORIGIN allocated
    release(block, 9);
    free(block); // CULPRIT
}

// what: frees what realloc has moved
// preload: libfaultline-heap.so
// ends: SIGABRT
// reports: 1
// kind: heap-corruption
// states: double free
#include "opaque.h"

#include <cstdlib>

// With a live neighbour, so that the allocator keeps the memory mapped.
OPAQUE static void *block_make(size_t size)
{
    void *block = malloc(size); // ORIGIN allocated
    nothing = malloc(size);
    return block;
}

int main()
{
    void *volatile block = block_make(24);
    nothing = realloc(block, 5000); // ORIGIN freed
    free(block);
}

// what: frees a large block twice
// preload: libfaultline-heap.so
// ends: SIGABRT
// reports: 1
// kind: heap-corruption
// states: double free of a block of 20,000 bytes
#include "opaque.h"

#include <cstdlib>

// With a live neighbour, so that the allocator keeps the memory mapped.
OPAQUE static void *block_make(size_t size)
{
    void *block = malloc(size); // ORIGIN allocated
    nothing = malloc(size);
    return block;
}

OPAQUE static void block_drop(void *block)
{
    free(block); // ORIGIN freed
    sink = 0;
}

int main()
{
    void *block = block_make(20000);
    block_drop(block);
    free(block);
}

// what: reads a freed block that has been unmapped
// preload: libfaultline-heap.so
// ends: SIGSEGV
// reports: 1
// kind: bad-address
// states: 5000 bytes into a block of 67,108,864 bytes
// expression: block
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
    char *block = static_cast<char *>(block_make(64 << 20));
    block_drop(block);
    sink = block[5000];
}

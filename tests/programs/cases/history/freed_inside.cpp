// what: frees the middle of a block
// preload: libfaultline-heap.so
// ends: SIGABRT
// reports: 1
// kind: heap-corruption
// states: 16 bytes into a block of 64 bytes.
// without: freed
#include "opaque.h"

#include <cstdlib>
#include <cstring>

// With a live neighbour, so that the allocator keeps the memory mapped.
OPAQUE static void *block_make(size_t size)
{
    void *block = malloc(size); // ORIGIN allocated
    nothing = malloc(size);
    return block;
}

int main()
{
    char *block = static_cast<char *>(block_make(64));
    memset(block, 0, 64);
    free(block + zero + 16);
}

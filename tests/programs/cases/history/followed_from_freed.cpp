// what: follows a pointer in a freed block
// preload: libfaultline-heap.so
// needs: glibc 2.34
// ends: SIGSEGV
// reports: 1
// kind: null-dereference || bad-address
// states: read from 8 bytes into a block of 16 bytes that was already freed
// expression: item->count
// allocator: libjemalloc.so.2
#include "opaque.h"

#include <cstdlib>

struct node {
    node *next;
    long *count;
};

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
    node *item = static_cast<node *>(block_make(sizeof(node)));
    item->count = nullptr;
    block_drop(item);
    sink = *item->count;
}

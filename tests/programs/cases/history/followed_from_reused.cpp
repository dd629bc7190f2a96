// what: the address was freed, and has been allocated again
// preload: libfaultline-heap.so
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// states: item->count is NULL
// without: allocated freed
// expression: item->count
// allocator: libjemalloc.so.2
#include "opaque.h"

#include <cstdlib>

struct node {
    node *next;
    long *count;
};

struct alignas(128) wide {
    long *count[4];
};

// With a live neighbour, so that the allocator keeps the memory mapped.
OPAQUE static void *block_make(size_t size)
{
    void *block = malloc(size);
    nothing = malloc(size);
    return block;
}

OPAQUE static void block_drop(void *block)
{
    free(block);
    sink = 0;
}

int main()
{
    block_drop(block_make(sizeof(wide)));
    node *item = static_cast<node *>(malloc(sizeof(wide)));
    item->count = nullptr;
    sink = *item->count;
}

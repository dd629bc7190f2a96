#include "case.h"

#include <cstdlib>
#include <cstring>
#include <new>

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
    void *block = malloc(size); // made by malloc
    nothing = malloc(size);
    return block;
}

OPAQUE static void block_drop(void *block)
{
    free(block); // dropped by free
    sink = 0;
}

CASE(freed_twice)
{
    void *block = block_make(24);
    block_drop(block);
    free(block);
}

CASE(large_freed_twice)
{
    void *block = block_make(20000);
    block_drop(block);
    free(block);
}

CASE(deleted_twice)
{
    node *volatile item = new node; // made by new
    delete item;                    // dropped by delete
    delete item;
}

CASE(freed_inside)
{
    char *block = static_cast<char *>(block_make(64));
    memset(block, 0, 64);
    free(block + zero + 16);
}

CASE(freed_after_realloc)
{
    void *volatile block = block_make(24);
    nothing = realloc(block, 5000); // dropped by realloc
    free(block);
}

CASE(read_from_unmapped)
{
    char *block = static_cast<char *>(block_make(64 << 20));
    block_drop(block);
    sink = block[5000];
}

CASE(followed_from_freed)
{
    node *item = static_cast<node *>(block_make(sizeof(node)));
    item->count = nullptr;
    block_drop(item);
    sink = *item->count;
}

CASE(followed_from_deleted)
{
    node *items = new node[4](); // made by array new
    delete[] items;              // dropped by array delete
    sink = *items[2].count;
}

CASE(followed_from_aligned)
{
    wide *item = new wide(); // made by aligned new
    delete item;             // dropped by aligned delete
    sink = *item->count[3];
}

CASE(followed_from_nothrow)
{
    node *items = new (std::nothrow) node[4](); // made by nothrow new
    delete[] items;                             // dropped after nothrow
    sink = *items[2].count;
}

CASE(followed_from_reused)
{
    block_drop(block_make(sizeof(wide)));
    node *item = static_cast<node *>(malloc(sizeof(wide)));
    item->count = nullptr;
    sink = *item->count;
}

CASE(followed_from_reused_by_nothrow)
{
    block_drop(block_make(sizeof(node)));
    node *item = new (std::nothrow) node();
    sink = *item->count;
}

#include "preload/heap/allocator.h"

#include "preload/crash/symbol.h"

void (*allocator_free(void))(void *block)
{
    return NEXT_ADDRESS("free");
}

void *(*allocator_realloc(void))(void *block, size_t size)
{
    return NEXT_ADDRESS("realloc");
}

size_t (*allocator_size(void))(void *block)
{
    return NEXT_ADDRESS("malloc_usable_size");
}

// The next allocator's calls that take a block. Each is looked up once, since the guarded heap then redirects libc's.
#pragma once

#include <stddef.h>

void (*allocator_free(void))(void *block);
void *(*allocator_realloc(void))(void *block, size_t size);
size_t (*allocator_size(void))(void *block);

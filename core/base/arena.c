#include "core/base/arena.h"

#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// The checked build gives each allocation its own block, so that AddressSanitizer sees overruns.
#ifdef ARENA_CHECKED
enum { CHUNK_SIZE = 0 };
#else
enum { CHUNK_SIZE = 16 << 10 };
#endif

enum { SHORT_TEXT_MAX = 256 };

struct chunk {
    struct chunk *next;
    _Alignas(max_align_t) char bytes[];
};

struct deferred {
    struct deferred *next;
    void (*release)(void *);
    void *resource;
};

struct arena {
    struct chunk *chunks;
    struct deferred *deferred;
    char *spare;
    size_t spare_size;
};

static void *memory_or_exit(void *memory)
{
    if (!memory) {
        fputs("faultline: out of memory\n", stderr);
        exit(2);
    }
    return memory;
}

struct arena *arena_create(void)
{
    return memory_or_exit(calloc(1, sizeof(struct arena)));
}

void heap_prepare(void)
{
    enum { PREPARED_BYTES = 256 << 10, PAGE = 4096, POPULATE_WRITE = 23 }; // from Linux 5.14; harmless before
    // So that the block comes from the heap, and stays there when it is freed.
    mallopt(M_TRIM_THRESHOLD, 8 * PREPARED_BYTES);
    mallopt(M_MMAP_THRESHOLD, 2 * PREPARED_BYTES);
    char *block = memory_or_exit(malloc(PREPARED_BYTES));
    madvise(block - (uintptr_t)block % PAGE, PREPARED_BYTES, POPULATE_WRITE);
    free(block);
}

void arena_destroy(struct arena *arena)
{
    if (!arena)
        return;
    for (struct deferred *entry = arena->deferred; entry; entry = entry->next)
        entry->release(entry->resource);
    for (struct chunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    free(arena);
}

void arena_defer(struct arena *arena, void (*release)(void *), void *resource)
{
    arena->deferred =
        arena_copy(arena, &(struct deferred){arena->deferred, release, resource}, sizeof *arena->deferred);
}

static char *chunk_add(struct arena *arena, struct chunk *chunk)
{
    chunk = memory_or_exit(chunk);
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    return chunk->bytes;
}

void *arena_alloc(struct arena *arena, size_t size)
{
    if (CHUNK_SIZE == 0 || size > CHUNK_SIZE / 4)
        return chunk_add(arena, size > (size_t)-1 / 2 ? NULL : calloc(1, sizeof(struct chunk) + size));
    size = (size | (_Alignof(max_align_t) - 1)) + 1;
    if (size > arena->spare_size) {
        arena->spare = chunk_add(arena, malloc(sizeof(struct chunk) + CHUNK_SIZE));
        arena->spare_size = CHUNK_SIZE;
    }
    arena->spare += size;
    arena->spare_size -= size;
    return memset(arena->spare - size, 0, size);
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_strndup(struct arena *arena, const char *text, size_t limit)
{
    size_t length = strnlen(text, limit);
    return memcpy(arena_alloc(arena, length + 1), text, length);
}

char *arena_strdup(struct arena *arena, const char *text)
{
    return text ? arena_copy(arena, text, strlen(text) + 1) : NULL;
}

char *arena_adopt(struct arena *arena, char *text)
{
    char *copy = arena_strdup(arena, text);
    free(text);
    return copy;
}

char *arena_vprintf(struct arena *arena, const char *format, va_list arguments)
{
    char start[SHORT_TEXT_MAX];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(start, sizeof start, format, arguments);
    char *text = memory_or_exit(length < 0 ? NULL : arena_alloc(arena, (size_t)length + 1));
    if ((size_t)length < sizeof start)
        memcpy(text, start, (size_t)length);
    else
        vsnprintf(text, (size_t)length + 1, format, again);
    va_end(again);
    return text;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

// The allocation calls. A block that is not guarded comes from the next allocator in line, be it glibc's or another.
#include "preload/crash/symbol.h"
#include "preload/crash/sys.h"
#include "preload/heap/allocator.h"
#include "preload/heap/guard.h"
#include "preload/heap/history.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

EXPORT void *malloc(size_t size)
{
    return ALLOCATE(size, 0, NEXT(malloc)(size));
}

EXPORT void *calloc(size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        return NEXT(calloc)(count, size);
    return ALLOCATE(total, 0, NEXT(calloc)(count, size));
}

EXPORT void *aligned_alloc(size_t alignment, size_t size)
{
    return ALLOCATE(size, alignment, NEXT(aligned_alloc)(alignment, size));
}

EXPORT void *memalign(size_t alignment, size_t size)
{
    return ALLOCATE(size, alignment, NEXT(memalign)(alignment, size));
}

EXPORT void *valloc(size_t size)
{
    return ALLOCATE(size, sys_page_size(), NEXT(valloc)(size));
}

EXPORT void *pvalloc(size_t size)
{
    size_t page_size = sys_page_size(), rounded = size ? (size + page_size - 1) & -page_size : page_size;
    return rounded ? ALLOCATE(rounded, page_size, NEXT(pvalloc)(size)) : NEXT(pvalloc)(size);
}

EXPORT int posix_memalign(void **block, size_t alignment, size_t size)
{
    int error = 0;
    void *plain = NULL;
    if (alignment < sizeof(void *))
        return NEXT(posix_memalign)(block, alignment, size);
    void *made = ALLOCATE(size, alignment, (error = NEXT(posix_memalign)(&plain, alignment, size)) ? NULL : plain);
    if (!error)
        *block = made;
    return error;
}

static void *guarded_block_move(void *block, size_t size, uint64_t stack)
{
    size_t old_size = guard_size(block);
    void *moved = size ? guard_allocate(size, 0, stack) : NULL;
    if (size && !moved && !(moved = history_allocated(NEXT(malloc)(size), size, stack)))
        return NULL;
    if (moved)
        memcpy(moved, block, size < old_size ? size : old_size);
    guard_free(block, stack);
    return moved;
}

// NULL if the block stays with its allocator, as it must if that cannot tell its size.
static void *plain_block_guard(void *block, size_t size, uint64_t stack)
{
    size_t (*size_of)(void *) = allocator_size();
    static int knows_sizes;
    if (!knows_sizes)
        knows_sizes = module_at(size_of) == module_at(NEXT(malloc)) ? 1 : -1;
    void *moved = size && knows_sizes > 0 ? guard_allocate(size, 0, stack) : NULL;
    if (moved) {
        memcpy(moved, block, size < size_of(block) ? size : size_of(block));
        allocator_free()(block);
    }
    return moved;
}

EXPORT void *realloc(void *block, size_t size)
{
    if (!block)
        return ALLOCATE(size, 0, allocator_realloc()(NULL, size));
    uint64_t stack = history_stack(CALL_SITE);
    if (is_guarded(block))
        return guarded_block_move(block, size, stack);
    struct release release = history_release_begin(block);
    void *guarded = guard_allocate && release.entry ? plain_block_guard(block, size, stack) : NULL;
    void *moved = guarded ? guarded : allocator_realloc()(block, size);
    history_release_end(release, moved || !size ? stack : 0);
    return guarded ? guarded : history_allocated(moved, size, stack);
}

EXPORT void free(void *block)
{
    if (is_guarded(block)) {
        guard_free(block, history_stack(CALL_SITE));
        return;
    }
    history_prefetch(block);
    uint64_t stack = block ? history_stack(CALL_SITE) : 0;
    struct release release = history_release_begin(block);
    allocator_free()(block);
    history_release_end(release, stack);
}

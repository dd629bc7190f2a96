// An allocator's further calls, which must not be given a guarded block.
#include "preload/crash/symbol.h"
#include "preload/crash/sys.h"
#include "preload/heap/allocator.h"
#include "preload/heap/guard.h"
#include "preload/heap/history.h"

#include <malloc.h>
#include <string.h>
#include <sys/mman.h>

EXPORT size_t malloc_usable_size(void *block)
{
    return is_guarded(block) ? guard_size(block) : allocator_size()(block);
}

#define FREES(name)                                                                                                    \
    EXPORT void hook_##name(void *block, size_t second, size_t third) __asm__(#name);                                  \
    void hook_##name(void *block, size_t second, size_t third)                                                         \
    {                                                                                                                  \
        if (is_guarded(block))                                                                                         \
            guard_free(block, history_stack(CALL_SITE));                                                               \
        else                                                                                                           \
            ((__typeof__(&hook_##name))NEXT_ADDRESS(#name))(block, second, third);                                     \
    }

#define EACH_FREE(apply) apply(free_sized) apply(free_aligned_sized) apply(dallocx) apply(sdallocx)
EACH_FREE(FREES)

// jemalloc's.
void *mallocx(size_t size, int flags);
EXPORT void *rallocx(void *block, size_t size, int flags);
EXPORT size_t xallocx(void *block, size_t size, size_t extra, int flags);
EXPORT size_t sallocx(const void *block, int flags);

void *rallocx(void *block, size_t size, int flags)
{
    if (!is_guarded(block))
        return NEXT(rallocx)(block, size, flags);
    size_t old_size = guard_size(block);
    void *moved = NEXT(mallocx)(size, flags);
    if (moved) {
        memcpy(moved, block, size < old_size ? size : old_size);
        guard_free(block, history_stack(CALL_SITE));
    }
    return moved;
}

size_t xallocx(void *block, size_t size, size_t extra, int flags)
{
    return is_guarded(block) ? guard_size(block) : NEXT(xallocx)(block, size, extra, flags);
}

size_t sallocx(const void *block, int flags)
{
    return is_guarded(block) ? guard_size(block) : NEXT(sallocx)(block, flags);
}

__attribute__((constructor)) static void unneeded_exports_withdraw(void)
{
#define WITHDRAW(name) symbol_withdraw_if_alone(#name, PROT_READ);
    EACH_FREE(WITHDRAW)
    WITHDRAW(rallocx)
    WITHDRAW(xallocx)
    WITHDRAW(sallocx)
}

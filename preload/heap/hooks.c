// The allocation calls. Each goes on to the next allocator in line, be it glibc's or a replacement.
#include "preload/crash/symbol.h"
#include "preload/crash/sys.h"
#include "preload/heap/history.h"

#include <malloc.h>
#include <stdlib.h>

EXPORT void *malloc(size_t size)
{
    return history_allocated(NEXT(malloc)(size), size, CALL_SITE);
}

EXPORT void *calloc(size_t count, size_t size)
{
    return history_allocated(NEXT(calloc)(count, size), count * size, CALL_SITE);
}

EXPORT void *aligned_alloc(size_t alignment, size_t size)
{
    return history_allocated(NEXT(aligned_alloc)(alignment, size), size, CALL_SITE);
}

EXPORT void *memalign(size_t alignment, size_t size)
{
    return history_allocated(NEXT(memalign)(alignment, size), size, CALL_SITE);
}

EXPORT void *valloc(size_t size)
{
    return history_allocated(NEXT(valloc)(size), size, CALL_SITE);
}

EXPORT int posix_memalign(void **block, size_t alignment, size_t size)
{
    int error = NEXT(posix_memalign)(block, alignment, size);
    if (!error)
        history_allocated(*block, size, CALL_SITE);
    return error;
}

EXPORT void *realloc(void *block, size_t size)
{
    struct release release = history_release_begin(block, CALL_SITE);
    void *moved = NEXT(realloc)(block, size);
    history_release_end(release, moved || !size);
    return history_allocated(moved, size, CALL_SITE);
}

EXPORT void free(void *block)
{
    struct release release = history_release_begin(block, CALL_SITE);
    NEXT(free)(block);
    history_release_end(release, true);
}

// C++'s own new and delete call malloc and free, and are seen there. Those of a replacement allocator do not.
static bool is_allocators_own(const void *function)
{
    return module_at(function) == module_at((const void *)NEXT(malloc));
}

#define NEXT_OPERATOR(name, records)                                                                                   \
    ({                                                                                                                 \
        static void *next;                                                                                             \
        static bool is_own;                                                                                            \
        if (!__atomic_load_n(&next, __ATOMIC_ACQUIRE)) {                                                               \
            void *found = symbol_next(#name);                                                                          \
            is_own = is_allocators_own(found);                                                                         \
            __atomic_store_n(&next, found, __ATOMIC_RELEASE);                                                          \
        }                                                                                                              \
        (records) = is_own;                                                                                            \
        next;                                                                                                          \
    })

// Every form passes up to three words in registers, so one signature forwards them all.
#define NEW(name)                                                                                                      \
    EXPORT void *hook_##name(size_t size, size_t second, size_t third) __asm__(#name);                                 \
    void *hook_##name(size_t size, size_t second, size_t third)                                                        \
    {                                                                                                                  \
        bool records;                                                                                                  \
        void *(*call)(size_t, size_t, size_t) = NEXT_OPERATOR(name, records);                                          \
        return records ? history_allocated(call(size, second, third), size, CALL_SITE) : call(size, second, third);    \
    }

#define DELETE(name)                                                                                                   \
    EXPORT void hook_##name(void *block, size_t second, size_t third) __asm__(#name);                                  \
    void hook_##name(void *block, size_t second, size_t third)                                                         \
    {                                                                                                                  \
        bool records;                                                                                                  \
        void (*call)(void *, size_t, size_t) = NEXT_OPERATOR(name, records);                                           \
        if (!records) {                                                                                                \
            call(block, second, third);                                                                                \
            return;                                                                                                    \
        }                                                                                                              \
        struct release release = history_release_begin(block, CALL_SITE);                                              \
        call(block, second, third);                                                                                    \
        history_release_end(release, true);                                                                            \
    }

NEW(_Znwm)
NEW(_Znam)
NEW(_ZnwmRKSt9nothrow_t)
NEW(_ZnamRKSt9nothrow_t)
NEW(_ZnwmSt11align_val_t)
NEW(_ZnamSt11align_val_t)
NEW(_ZnwmSt11align_val_tRKSt9nothrow_t)
NEW(_ZnamSt11align_val_tRKSt9nothrow_t)
DELETE(_ZdlPv)
DELETE(_ZdaPv)
DELETE(_ZdlPvm)
DELETE(_ZdaPvm)
DELETE(_ZdlPvRKSt9nothrow_t)
DELETE(_ZdaPvRKSt9nothrow_t)
DELETE(_ZdlPvSt11align_val_t)
DELETE(_ZdaPvSt11align_val_t)
DELETE(_ZdlPvmSt11align_val_t)
DELETE(_ZdaPvmSt11align_val_t)
DELETE(_ZdlPvSt11align_val_tRKSt9nothrow_t)
DELETE(_ZdaPvSt11align_val_tRKSt9nothrow_t)

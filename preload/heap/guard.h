// What libfaultline-guard.so adds to the heap history. In libfaultline-heap.so these functions are NULL.
#pragma once

#include "preload/heap/history.h"

#include <stdbool.h>

#define ONLY_WITH_GUARD __attribute__((weak, visibility("hidden")))

// NULL if this block is left to the allocator. It is zeroed. `alignment` may be 0.
ONLY_WITH_GUARD void *guard_allocate(size_t size, size_t alignment, uint64_t stack);
// Whether the address lies among the guarded blocks, be it a block's or not.
ONLY_WITH_GUARD bool guard_holds(const void *address);
// Both abort unless it is a live block.
ONLY_WITH_GUARD size_t guard_size(const void *block);
ONLY_WITH_GUARD void guard_free(void *block, uint64_t stack);
// For each block that is not guarded.
ONLY_WITH_GUARD void guard_owner_note(uint64_t address, uint64_t stack);
// Gives back the address space that is not in use, and guards no further block.
ONLY_WITH_GUARD void guard_end(void);

static inline bool is_guarded(const void *block)
{
    return guard_holds && guard_holds(block);
}

// `call` is made only if the block is not guarded.
#define ALLOCATE(size, alignment, call)                                                                                \
    ({                                                                                                                 \
        uint64_t stack = history_stack(CALL_SITE);                                                                     \
        void *guarded = guard_allocate ? guard_allocate(size, alignment, stack) : NULL;                                \
        guarded ? guarded : history_allocated(call, size, stack);                                                      \
    })

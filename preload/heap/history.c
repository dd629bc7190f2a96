#include "preload/heap/history.h"

#include "preload/crash/sys.h"
#include "preload/record/private.h"

// Deep enough to get out of a standard container, built without optimisation.
enum { STACK_DEPTH = 14 };

static struct wire_heap *heap;
static bool is_off;
// Orders the blocks that have held one address. Threads may lose each other's steps, which does it no harm.
static uint32_t serial;

static struct wire_heap *heap_start(void)
{
    const struct shim_services *shim = &faultline_private_services;
    if (is_off || !shim->process->magic) // the loader allocates before the shim has started
        return NULL;
    is_off = !shim->is_wanted("FAULTLINE_HEAP");
    heap = is_off ? NULL : sys_map_once(&shim->process->heap, sizeof *heap);
    is_off = !heap;
    return heap;
}

static struct wire_thread *thread(void)
{
    return (struct wire_thread *)(sys_thread_pointer() + (uint64_t)faultline_private_services.process->thread_offset);
}

void *history_allocated(void *block, size_t size, struct call_site site)
{
    if (!block || (!heap && !heap_start()))
        return block;
    uint64_t address = (uint64_t)block;
    uint32_t next = __atomic_load_n(&serial, __ATOMIC_RELAXED) + 1;
    __atomic_store_n(&serial, next, __ATOMIC_RELAXED);
    struct wire_block *small = &heap->small[wire_small_slot(address)], *large = &heap->large[wire_large_slot(address)];
    if (size >= WIRE_LARGE_BLOCK && small->address == address)
        small->address = 0;
    *(size < WIRE_LARGE_BLOCK ? small : large) =
        (struct wire_block){address, faultline_private_services.intern_stack(site, STACK_DEPTH), 0,
                            size < UINT32_MAX ? (uint32_t)size : UINT32_MAX, next};
    return block;
}

struct release history_release_begin(void *block, struct call_site site)
{
    uint64_t address = (uint64_t)block;
    if (!block || !heap)
        return (struct release){0};
    thread()->freeing = address;
    struct wire_block *entry = &heap->small[wire_small_slot(address)];
    // The entry is seldom in the cache, so fetch it while the stack is walked.
    __builtin_prefetch(entry, 1);
    uint64_t stack = faultline_private_services.intern_stack(site, STACK_DEPTH);
    if (entry->address != address)
        entry = &heap->large[wire_large_slot(address)];
    if (entry->address != address || entry->freed)
        return (struct release){0};
    return (struct release){entry, entry->serial, stack};
}

void history_release_end(struct release release, bool was_freed)
{
    // Another thread may have been given the block already.
    if (was_freed && release.entry && release.entry->serial == release.serial)
        release.entry->freed = release.stack;
    if (heap)
        thread()->freeing = 0;
}

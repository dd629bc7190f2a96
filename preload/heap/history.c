#include "preload/heap/history.h"

#include "preload/crash/sys.h"
#include "preload/heap/counter.h"
#include "preload/heap/guard.h"
#include "preload/record/private.h"

// Deep enough to get out of a standard container, built without optimisation.
enum { STACK_DEPTH = 14 };
enum { VISIT_COUNTER_BITS = 6, VISITOR_PATIENCE_MS = 200 };

static struct wire_heap *heap;
static bool is_off;
// Orders the blocks that have held one address. Threads may lose each other's steps, which does it no harm.
static uint32_t serial;

// How many threads are at the table, which can be unmapped only when none is. Threads mostly have a counter each.
static struct {
    _Alignas(64) uint64_t count;
} visitors[1 << VISIT_COUNTER_BITS];

static uint64_t *own_visit_count(void)
{
    return &visitors[sys_thread_pointer() * 0x9e3779b97f4a7c15 >> (64 - VISIT_COUNTER_BITS)].count;
}

static void table_leave(void)
{
    counter_add(own_visit_count(), -1);
}

// Unless it returns NULL, table_leave must follow.
static struct wire_heap *table_enter(void)
{
    counter_add(own_visit_count(), 1);
    struct wire_heap *table = __atomic_load_n(&heap, __ATOMIC_SEQ_CST);
    if (!table)
        table_leave();
    return table;
}

void history_end(void)
{
    is_off = true;
    if (guard_end)
        guard_end();
    struct wire_heap *table = __atomic_exchange_n(&heap, NULL, __ATOMIC_SEQ_CST);
    if (!table)
        return;
    faultline_private_services.process->heap = 0;
    int64_t limit = sys_now_ms() + VISITOR_PATIENCE_MS;
    for (size_t i = 0; i < sizeof visitors / sizeof *visitors; i++)
        for (; __atomic_load_n(&visitors[i].count, __ATOMIC_SEQ_CST); SYS(sched_yield))
            if (sys_now_ms() > limit) // a fork has left it behind
                return;
    SYS(munmap, table, sizeof *table);
}

static struct wire_heap *heap_start(void)
{
    const struct shim_services *shim = &faultline_private_services;
    if (is_off || !shim->process->magic) // the loader allocates before the shim has started
        return NULL;
    is_off = !shim->is_wanted("FAULTLINE_HEAP") || shim->memory_is_limited();
    heap = is_off ? NULL : sys_map_once(&shim->process->heap, sizeof *heap);
    is_off = !heap;
    return heap;
}

static struct wire_thread *thread(void)
{
    return (struct wire_thread *)(sys_thread_pointer() + (uint64_t)faultline_private_services.process->thread_offset);
}

// Asking for the thread's id would be a system call, which a seccomp filter may forbid.
uint16_t history_thread_number(void)
{
    static uint64_t count;
    if (!thread()->number)
        thread()->number = __atomic_add_fetch(&count, 1, __ATOMIC_RELAXED);
    return thread()->number <= UINT16_MAX ? (uint16_t)thread()->number : 0;
}

uint64_t history_stack(struct call_site site)
{
    return heap || heap_start() ? faultline_private_services.intern_stack(site, STACK_DEPTH) : 0;
}

// Whether a pointer to the new block at that address may have been meant for another site's.
static bool is_address_reused(const struct wire_block *entry, uint64_t address, uint64_t stack)
{
    if (entry->address != address)
        return false;
    if (!entry->freed) // an operator's block has just been recorded by the function below it
        return entry->is_reused;
    return entry->is_reused || entry->allocated != stack;
}

void *history_allocated(void *block, size_t size, uint64_t stack)
{
    struct wire_heap *table = block && heap ? table_enter() : NULL;
    if (!table)
        return block;
    uint64_t address = (uint64_t)block;
    uint32_t next = __atomic_load_n(&serial, __ATOMIC_RELAXED) + 1;
    __atomic_store_n(&serial, next, __ATOMIC_RELAXED);
    if (guard_owner_note)
        guard_owner_note(address, stack);
    struct wire_block *small = &table->small[wire_small_slot(address)], *entry = small;
    bool is_reused = is_address_reused(small, address, stack);
    if (size >= WIRE_LARGE_BLOCK) {
        entry = &table->large[wire_large_slot(address)];
        is_reused |= is_address_reused(entry, address, stack);
        if (small->address == address)
            small->address = 0;
    }
    *entry = (struct wire_block){address,
                                 stack & WIRE_STACK_MASK,
                                 history_thread_number(),
                                 .size = (size < WIRE_SIZE_MAX ? size : WIRE_SIZE_MAX) & WIRE_SIZE_MAX,
                                 .is_reused = is_reused,
                                 .serial = next};
    table_leave();
    return block;
}

void history_prefetch(const void *block)
{
    const struct wire_heap *table = __atomic_load_n(&heap, __ATOMIC_RELAXED);
    if (table)
        __builtin_prefetch(&table->small[wire_small_slot((uint64_t)block)], 1);
}

struct release history_release_begin(void *block)
{
    uint64_t address = (uint64_t)block;
    struct wire_heap *table = block && heap ? table_enter() : NULL;
    if (!table)
        return (struct release){0};
    thread()->freeing = address;
    struct wire_block *entry = &table->small[wire_small_slot(address)];
    if (entry->address != address)
        entry = &table->large[wire_large_slot(address)];
    if (entry->address == address && !entry->freed)
        return (struct release){entry, entry->serial};
    table_leave();
    return (struct release){0};
}

void history_release_end(struct release release, uint64_t stack)
{
    // Another thread may have been given the block already.
    if (stack && release.entry && release.entry->serial == release.serial) {
        release.entry->freed = stack & WIRE_STACK_MASK;
        release.entry->freed_by = history_thread_number();
    }
    if (release.entry)
        table_leave();
    if (heap)
        thread()->freeing = 0;
}

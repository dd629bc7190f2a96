// What the guarded heap has caught, from libfaultline-guard.so's records.
#include "preload/wire/guard.h"
#include "core/observe/heap/blocks.h"
#include "core/observe/heap/heap.h"
#include "core/runtime/shim/records.h"

#include <signal.h>

enum { BLOCK_PAGES_MAX = 1 << 17 };

// The start of a wire_guard, which is too large to read whole.
struct guard {
    uint64_t address;
    struct wire_guard_head head;
};

static bool guard_holds(const struct guard *guard, uint64_t address)
{
    return guard->head.page_size && (address - guard->head.start) / guard->head.page_size < guard->head.page_count;
}

static struct wire_block record_read(struct target *target, const struct guard *guard, uint64_t page)
{
    struct wire_block block;
    uint64_t address = guard->address + offsetof(struct wire_guard, blocks) + page * sizeof(struct wire_guarded);
    return page < guard->head.page_count && target_read(target, address, &block, sizeof block) ? block
                                                                                               : (struct wire_block){0};
}

// The block whose pages hold the address. In a guard, that is the nearer of its two neighbours.
static struct wire_block block_near(struct target *target, const struct guard *guard, uint64_t address)
{
    uint64_t page_size = guard->head.page_size, page = (address - guard->head.start) / page_size;
    struct wire_block before = {0}, after = record_read(target, guard, page + 1);
    for (uint64_t back = 0; back <= page && back < BLOCK_PAGES_MAX && !before.address; back++)
        before = record_read(target, guard, page - back);
    uint64_t end = before.address + before.size;
    bool is_in_pages = before.address && address / page_size <= (end - (before.size > 0)) / page_size;
    if (is_in_pages || !after.address)
        return before;
    return before.address && address - end <= after.address - address ? before : after;
}

// An access may jump over the guard, into another block's pages. The pointer that it started from tells.
static struct wire_block block_meant(struct examination *examination, const struct guard *guard, uint64_t address)
{
    const struct seen_fault *fault = &examination->report->seen.fault;
    uint64_t pointer = address_untagged(fault->pointer);
    struct wire_block near = block_near(examination->target, guard, address);
    if (!fault->has_pointer || !guard_holds(guard, pointer))
        return near;
    struct wire_block start = block_near(examination->target, guard, pointer);
    return pointer - start.address <= start.size ? start : near;
}

static void catch_report(struct examination *examination, const struct wire_block *block, uint64_t address,
                         enum block_relation relation)
{
    struct report *report = examination->report;
    block_report(examination, block, address, relation);
    if (!examination->is_for_why)
        return;
    report->clues = ARENA_NEW(report->arena, struct heap_clues);
    struct block_name name = {stack_site_name(examination->target, block->allocated), .number = block->serial};
    *report->clues = (struct heap_clues){.caught = arena_copy(report->arena, &name, sizeof name),
                                         .is_padding = relation == BLOCK_IS_GUARDED &&
                                                       examination->target->signal.si_signo == SIGABRT,
                                         .is_before = address < block->address};
}

static void failure_see(struct examination *examination, const struct guard *guard)
{
    struct report *report = examination->report;
    uint64_t address = guard->head.failed_address, failure = guard->head.failure;
    struct wire_block block = block_near(examination->target, guard, address);
    bool is_inside = address - block.address < block.size || address == block.address;
    if (block.address && (failure != WIRE_BAD_FREE || is_inside))
        catch_report(examination, &block, address,
                     failure == WIRE_BAD_FREE ? BLOCK_HOLDS_FREED_POINTER : BLOCK_IS_GUARDED);
    if (failure == WIRE_BAD_FREE)
        report->seen.freed_pointer = (struct seen_freed_pointer){report->witness, .is_foreign = !is_inside};
    else
        report->seen.guard =
            (struct seen_guard){report->witness, failure == WIRE_PADDING_AT_EXIT ? GUARD_AT_EXIT : GUARD_AT_FREE};
}

static void block_origins_drop(struct report *report)
{
    size_t kept = 0;
    FOR_EACH (origin, &report->origins)
        if (origin->role != ROLE_ALLOCATED && origin->role != ROLE_FREED)
            report->origins.items[kept++] = *origin;
    report->origins.count = kept;
}

static void fault_see(struct examination *examination, const struct guard *guard, uint64_t address)
{
    struct report *report = examination->report;
    struct wire_block block = block_meant(examination, guard, address);
    uint64_t page_size = guard->head.page_size, first = block.address / page_size;
    // The program itself has taken away the access to these pages.
    bool is_own_pages =
        address / page_size - first <= (block.address + block.size - (block.size > 0)) / page_size - first;
    if (!block.address || (is_own_pages && !block.freed))
        return;
    if (report->seen.guard.where && block.address == report->seen.block.address)
        return;
    block_origins_drop(report);
    catch_report(examination, &block, address, BLOCK_IS_GUARDED);
    report->seen.guard = (struct seen_guard){report->witness, GUARD_AT_ACCESS};
}

void examine_guard(struct examination *examination)
{
    struct target *target = examination->target;
    const struct seen_fault *fault = &examination->report->seen.fault;
    struct guard guard = {.address = records_process(target).guard};
    if (!guard.address || !target_read(target, guard.address, &guard.head, sizeof guard.head) ||
        guard.head.page_count > WIRE_GUARD_PAGES)
        return;
    uint64_t address = address_untagged(fault->address);
    bool has_aborted = target->signal.si_signo == SIGABRT &&
                       guard.head.failed_thread_pointer == target->threads.items[0].thread_pointer;
    if (has_aborted && !examination->report->seen.block.where && guard_holds(&guard, guard.head.failed_address))
        failure_see(examination, &guard);
    else if (fault->has_address && !fault->is_misaligned && fault->access != ACCESS_JUMP &&
             guard_holds(&guard, address))
        fault_see(examination, &guard, address);
}

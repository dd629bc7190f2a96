// For `why`: the allocation stacks whose blocks a guarded run should look at. They are those of the blocks at the
// damage, and of the earlier owners of their addresses.
#include "core/base/path.h"
#include "core/observe/heap/blocks.h"
#include "core/observe/heap/heap.h"
#include "core/runtime/glibc/chunks.h"
#include "core/runtime/shim/records.h"
#include "preload/wire/guard.h"

enum { SCAN_SLOTS = 1 << 11, NEIGHBOUR_DISTANCE_MAX = 48 };

uint64_t stack_site_name(struct target *target, uint64_t stack)
{
    uint64_t count = target_word(target, stack), addresses[WIRE_STACK_MAX];
    bool is_read = count <= WIRE_STACK_MAX && target_read(target, stack + WORD_SIZE, addresses, count * WORD_SIZE);
    return stack && is_read ? wire_site_name(addresses, count) : 0;
}

static struct wire_site site_read(struct target *target, size_t index)
{
    struct wire_site site;
    uint64_t address = records_process(target).guard + offsetof(struct wire_guard, sites) + index * sizeof site;
    return target_read(target, address, &site, sizeof site) ? site : (struct wire_site){0};
}

void suspect_add(struct examination *examination, uint64_t stack)
{
    struct target *target = examination->target;
    struct heap_clues *clues = examination->report->clues;
    struct suspect_site suspect = {.site = stack_site_name(target, stack)};
    FOR_EACH (known, &clues->suspects)
        if (known->site == suspect.site)
            return;
    for (size_t probe = 0; probe < WIRE_SITE_PROBES; probe++) {
        struct wire_site site = site_read(target, (wire_site_slot(stack) + probe) % WIRE_SITES);
        if (site.stack == stack)
            suspect.count = site.count;
    }
    if (suspect.site && clues->suspects.count < WIRE_SUSPECTS_MAX)
        VECTOR_PUSH(examination->arena, &clues->suspects, suspect);
}

static void owners_add(struct examination *examination, const struct found_block *found)
{
    struct target *target = examination->target;
    uint16_t owners[WIRE_OWNERS];
    uint64_t address = records_process(target).guard + offsetof(struct wire_guard, owners) +
                       wire_small_slot(found->block.address) * sizeof owners;
    suspect_add(examination, found->block.allocated);
    suspect_add(examination, found->earlier_stack);
    if (!found->block.is_reused || !target_read(target, address, owners, sizeof owners))
        return;
    for (size_t i = 0; i < WIRE_OWNERS && owners[i]; i++)
        suspect_add(examination, site_read(target, owners[i]).stack);
}

// An overflow comes from the block before.
static void address_suspect(struct examination *examination, uint64_t address)
{
    struct target *target = examination->target;
    struct found_block found = block_holding(target, address_untagged(address));
    if (found.record)
        owners_add(examination, &found);
    uint64_t start = found.record ? found.block.address : address_untagged(address);
    for (uint64_t back = WORD_SIZE; target_mapping(target, start) && back <= NEIGHBOUR_DISTANCE_MAX;
         back += WORD_SIZE) {
        struct found_block before = block_holding(target, start - back - 1);
        if (before.record) {
            suspect_add(examination, before.block.allocated);
            return;
        }
    }
}

// glibc has not said where the heap is damaged, so each block's headers are tried.
static void damage_seek(struct examination *examination, uint64_t heap)
{
    SCOPED_ARENA(arena);
    struct target *target = examination->target;
    struct wire_block *blocks = arena_alloc(arena, SCAN_SLOTS * sizeof *blocks);
    for (uint64_t slot = 0; slot < WIRE_SMALL_BLOCK_SLOTS + WIRE_LARGE_BLOCK_SLOTS; slot += SCAN_SLOTS) {
        if (!target_read(target, heap + slot * sizeof *blocks, blocks, SCAN_SLOTS * sizeof *blocks))
            return;
        for (const struct wire_block *block = blocks; block < blocks + SCAN_SLOTS; block++) {
            bool is_damaged = block->address && (block->freed ? chunk_link_is_bent(target, block->address, block->size)
                                                              : chunk_is_overrun(target, block->address, block->size));
            if (is_damaged)
                owners_add(examination, &(struct found_block){.block = *block});
            if (examination->report->clues->suspects.count == WIRE_SUSPECTS_MAX)
                return;
        }
    }
}

static bool may_be_heap(struct examination *examination, uint64_t address)
{
    const struct mapping *mapping = target_mapping(examination->target, address);
    uint64_t top =
        examination->stack.frames.count ? examination->stack.frames.items[0].registers.values[REGISTER_SP] : 0;
    return mapping && mapping != target_mapping(examination->target, top) &&
           !space_image_at(examination->space, address) && !space_variable_at(examination->space, address).name;
}

void examine_suspects(struct examination *examination)
{
    struct report *report = examination->report;
    struct target *target = examination->target;
    struct wire_process process = records_process(target);
    if (!examination->is_for_why || report->clues)
        return;
    report->clues = ARENA_NEW(report->arena, struct heap_clues);
    const struct watched_word *word = report->word;
    report->clues->has_read_heap = may_be_heap(examination, examination->fault_source) ||
                                   (word && (!word->address || may_be_heap(examination, word->address)));
    if (!process.guard)
        return;
    const struct seen_fault *fault = &report->seen.fault;
    uint64_t addresses[] = {records_thread(target).freeing, report->seen.block.address,
                            word && !word->is_allocators ? word->address : 0, examination->fault_source,
                            fault->has_address ? fault->address : 0};
    for (size_t i = 0; i < COUNT_OF(addresses); i++)
        if (addresses[i] >= PAGE_BYTES)
            address_suspect(examination, addresses[i]);
    if (report->kind == KIND_HEAP_CORRUPTION && path_is_libc(report_frames(report)->items[0].module))
        damage_seek(examination, process.heap);
}

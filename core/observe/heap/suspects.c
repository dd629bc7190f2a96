// For `why`: the blocks that a guarded run should look at. They are those at the damage, and the earlier owners of
// their addresses.
#include "core/base/path.h"
#include "core/observe/heap/blocks.h"
#include "core/observe/heap/heap.h"
#include "core/runtime/glibc/chunks.h"
#include "core/runtime/shim/records.h"
#include "preload/wire/guard.h"

enum { NEIGHBOUR_DISTANCE_MAX = 48, SUSPECTS_MAX = 256 };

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

// Only the latest, for a neighbour.
static void owners_add(struct examination *examination, uint64_t block, bool is_neighbour)
{
    struct target *target = examination->target;
    struct heap_clues *clues = examination->report->clues;
    struct wire_owner owners[WIRE_OWNERS];
    uint64_t table = target_word(target, records_process(target).guard + offsetof(struct wire_guard, head.owners));
    if (!block || !table || !target_read(target, table + wire_small_slot(block) * sizeof owners, owners, sizeof owners))
        return;
    clues->has_more_suspects |= !is_neighbour && owners[WIRE_OWNERS - 1].site;
    for (size_t i = 0; i < (is_neighbour ? 1 : WIRE_OWNERS) && owners[i].site; i++) {
        struct wire_site site = site_read(target, owners[i].site);
        VECTOR_PUSH(examination->arena, &clues->suspects,
                    {stack_site_name(target, site.stack), owners[i].number, site.count, is_neighbour});
    }
}

// An overflow comes from the block before.
static void address_suspect(struct examination *examination, uint64_t address)
{
    struct target *target = examination->target;
    struct found_block found = block_holding(target, address_untagged(address));
    owners_add(examination, found.block.address, false);
    if (found.earlier_address != found.block.address)
        owners_add(examination, found.earlier_address, false);
    uint64_t start = found.record ? found.block.address : address_untagged(address);
    for (uint64_t back = WORD_SIZE; target_mapping(target, start) && back <= NEIGHBOUR_DISTANCE_MAX;
         back += WORD_SIZE) {
        struct found_block before = block_holding(target, start - back - 1);
        if (before.record) {
            owners_add(examination, before.block.address, true);
            return;
        }
    }
}

// glibc has not said where the heap is damaged, so each block's headers are tried.
static bool damage_seek(const struct wire_block *block, void *argument)
{
    struct examination *examination = argument;
    struct target *target = examination->target;
    bool is_damaged = block->freed ? chunk_link_is_bent(target, block->address, block->size)
                                   : chunk_is_overrun(target, block->address, block->size);
    if (is_damaged)
        owners_add(examination, block->address, !block->freed);
    return examination->report->clues->suspects.count < SUSPECTS_MAX;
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
        blocks_visit(target, damage_seek, examination);
}

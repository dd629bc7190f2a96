// Where the block behind a fault or a bad free was allocated and freed, from libfaultline-heap.so's table.
#include "core/observe/heap/heap.h"

#include "core/debuginfo/names.h"
#include "core/observe/heap/blocks.h"
#include "core/report/allocator.h"
#include "core/runtime/shim/records.h"
#include "core/stack/code.h"

enum { BLOCK_ALIGNMENT = 8, SCAN_SLOTS = 1 << 11, NODE_HEADER_MAX = 32 };

static void block_consider(struct target *target, uint64_t record, uint64_t address, struct found_block *latest)
{
    struct wire_block block;
    if (!target_read(target, record, &block, sizeof block) || !block.address ||
        address - block.address >= (block.size ? block.size : 1))
        return;
    bool is_later = !latest->block.address || (int32_t)(block.serial - latest->block.serial) > 0;
    if (latest->block.address && block.allocated != latest->block.allocated)
        latest->earlier_address = is_later ? latest->block.address : block.address;
    if (is_later) {
        latest->block = block;
        latest->record = record;
    }
}

struct found_block block_holding(struct target *target, uint64_t address)
{
    uint64_t heap = records_process(target).heap;
    struct found_block latest = {0};
    if (!heap || address < PAGE_BYTES)
        return latest;
    for (uint64_t back = address % BLOCK_ALIGNMENT; back <= WIRE_LARGE_BLOCK && back < address; back += BLOCK_ALIGNMENT)
        block_consider(target, heap + wire_small_slot(address - back) * sizeof latest.block, address, &latest);
    for (uint64_t slot = 0; slot < WIRE_LARGE_BLOCK_SLOTS; slot++)
        block_consider(target, heap + offsetof(struct wire_heap, large) + slot * sizeof latest.block, address, &latest);
    latest.block.is_reused = latest.block.is_reused || latest.earlier_address;
    return latest;
}

bool blocks_visit(struct target *target, bool (*visit)(const struct wire_block *block, void *argument), void *argument)
{
    SCOPED_ARENA(arena);
    uint64_t heap = records_process(target).heap;
    struct wire_block *blocks = arena_alloc(arena, SCAN_SLOTS * sizeof *blocks);
    for (uint64_t slot = 0; slot < WIRE_SMALL_BLOCK_SLOTS + WIRE_LARGE_BLOCK_SLOTS; slot += SCAN_SLOTS) {
        if (!target_read(target, heap + slot * sizeof *blocks, blocks, SCAN_SLOTS * sizeof *blocks))
            return false;
        for (const struct wire_block *block = blocks; block < blocks + SCAN_SLOTS; block++)
            if (block->address && !visit(block, argument))
                return false;
    }
    return true;
}

static void origin_add(struct examination *examination, enum role role, uint64_t stack, uint64_t thread_number)
{
    struct target *target = examination->target;
    struct origin *origin = records_add_origin(examination, role, stack);
    if (!origin || !thread_number || thread_number == records_thread(target).number)
        return;
    origin->thread = "";
    FOR_EACH (thread, &target->threads)
        if (thread->name && records_thread_at(target, thread->thread_pointer).number == thread_number)
            origin->thread = thread->name;
}

void block_report(struct examination *examination, const struct wire_block *block, uint64_t address,
                  enum block_relation relation)
{
    struct report *report = examination->report;
    report->seen.block = (struct seen_block){report->witness,
                                             relation,
                                             .is_freed = block->freed,
                                             block->address,
                                             block->size,
                                             (int64_t)(address - block->address),
                                             .is_reused = block->is_reused};
    origin_add(examination, block->is_reused ? ROLE_LAST_ALLOCATED : ROLE_ALLOCATED, block->allocated,
               block->allocated_by);
    origin_add(examination, block->is_reused ? ROLE_LAST_FREED : ROLE_FREED, block->freed, block->freed_by);
}

bool heap_freed_block_report(struct examination *examination, uint64_t address, enum block_relation relation)
{
    address = address_untagged(address);
    struct wire_block block = block_holding(examination->target, address).block;
    if (block.freed)
        block_report(examination, &block, address, relation);
    return block.freed;
}

void heap_word_block_find(struct examination *examination, struct watched_word *word)
{
    struct target *target = examination->target;
    struct found_block found = block_holding(target, word->address);
    // A copy may have outlived the block that it came from.
    if (!found.record || (found.block.freed && !word->is_source))
        return;
    if (!examination->report->seen.block.where)
        origin_add(examination, found.block.is_reused ? ROLE_LAST_ALLOCATED : ROLE_ALLOCATED, found.block.allocated,
                   found.block.allocated_by);
    uint64_t return_address = target_word(target, found.block.allocated + offsetof(struct wire_stack, addresses));
    const char *symbol = code_callee(examination->space, return_address).symbol;
    unsigned role = allocator_role(symbol ? name_as_called(examination->arena, symbol) : NULL);
    word->block_record = found.record;
    word->may_be_reallocated = !(role & ALLOCATOR_GIVES) || (role & ALLOCATOR_TAKES);
}

// glibc starts a freed block with a link to the next, mixed with the block's page. A list's node had its `next` there.
static bool link_leads_to(struct target *target, uint64_t block, uint64_t pointer)
{
    uint64_t next = pointer ^ (block / PAGE_BYTES);
    return (next < PAGE_BYTES || target_mapping(target, next)) &&
           pointer - target_word(target, block) <= NODE_HEADER_MAX;
}

struct link_search {
    struct target *target;
    uint64_t pointer, found;
};

static bool link_consider(const struct wire_block *block, void *argument)
{
    struct link_search *search = argument;
    if (!block->freed || block->size >= WIRE_LARGE_BLOCK ||
        !link_leads_to(search->target, block->address, search->pointer))
        return true;
    bool is_first = !search->found;
    search->found = block->address;
    return is_first;
}

// The only freed block whose first word is the pointer, or is the node that the pointer lies in. Else 0.
static uint64_t block_starting_with(struct target *target, uint64_t pointer)
{
    struct link_search search = {target, pointer, 0};
    return blocks_visit(target, link_consider, &search) ? search.found : 0;
}

void examine_heap_history(struct examination *examination)
{
    const struct seen_fault *fault = &examination->report->seen.fault;
    struct target *target = examination->target;
    uint64_t heap = records_process(target).heap, freeing = records_thread(target).freeing;
    if (!heap || examination->report->seen.block.where)
        return;
    struct wire_block block = block_holding(target, freeing).block;
    if (block.address)
        block_report(examination, &block, freeing, BLOCK_HOLDS_FREED_POINTER);
    if (block.address || !fault->has_address || examination->report->seen.stack_end.where ||
        heap_freed_block_report(examination, fault->address, BLOCK_HOLDS_FAULT) ||
        heap_freed_block_report(examination, examination->fault_source, BLOCK_HOLDS_POINTERS_SOURCE))
        return;
    uint64_t pointer = fault->has_pointer ? fault->pointer : fault->address;
    if (pointer >= PAGE_BYTES && fault->region == REGION_UNMAPPED)
        heap_freed_block_report(examination, block_starting_with(target, pointer), BLOCK_STARTS_WITH_POINTER);
}

// libfaultline-guard.so: a block that ends at a guard page, and becomes one when it is freed. The padding around it is
// filled, and checked when the block is freed or the program exits.
#include "preload/crash/symbol.h"
#include "preload/crash/sys.h"
#include "preload/guard/choice.h"
#include "preload/guard/libc_exports.h"
#include "preload/guard/owners.h"
#include "preload/guard/pages.h"
#include "preload/guard/python.h"
#include "preload/heap/guard.h"
#include "preload/heap/history.h"
#include "preload/record/private.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT_MIN = 16, BLOCK_BYTES_MAX = 256 << 20, PADDING_MAX = 256, PADDING_BYTE = 0xab };

static struct wire_guard *guard;
static enum wire_placement placement;
static bool has_started, has_holes;
static uint64_t live;

// A program's own free would hand our blocks to another allocator.
static bool program_has_allocator(void)
{
    static const char *const names[] = {"malloc", "free", "realloc"};
    for (const struct link_map *module = module_program(); module && module != module_self(); module = module->l_next)
        for (size_t i = 0; i < sizeof names / sizeof *names; i++)
            if (symbol_in(module, names[i]).address)
                return true;
    return false;
}

static void counts_reset(void)
{
    guard->head.guarded = guard->head.allocated = 0;
}

static struct wire_guard *guard_start(void)
{
    const struct shim_services *shim = &faultline_private_services;
    if (has_started || !shim->process->magic || __atomic_exchange_n(&has_started, true, __ATOMIC_ACQ_REL))
        return __atomic_load_n(&guard, __ATOMIC_ACQUIRE);
    if (!shim->is_wanted("FAULTLINE_GUARD") || shim->memory_is_limited() || program_has_allocator())
        return NULL;
    struct wire_guard *fresh = sys_map(sizeof *fresh);
    if (!fresh || !pages_reserve(fresh))
        return NULL;
    const char *plan = shim->variable(RUN_GUARD_VARIABLE);
    placement = choice_start(plan);
    if (placement == WIRE_PLACE_NOWHERE)
        fresh->head.owners = (uint64_t)sys_map(sizeof(struct wire_owners));
    else
        libc_exports_redirect();
    shim->process->guard = (uint64_t)fresh;
    __atomic_store_n(&guard, fresh, __ATOMIC_RELEASE);
    return fresh;
}

// Not within malloc, since registering may allocate.
__attribute__((constructor)) static void forks_follow(void)
{
    if (guard_start() && __register_atfork)
        __register_atfork(NULL, NULL, counts_reset, NULL);
}

struct span {
    uint8_t *start, *end;
};

static uint64_t page_count(uint64_t size)
{
    return size ? (size + guard->head.page_size - 1) / guard->head.page_size : 1;
}

static uint64_t page_start(uint64_t address)
{
    return address & -guard->head.page_size;
}

// The block with its padding.
static struct span padded_span(const struct wire_block *block)
{
    uint64_t first = page_start(block->address), last = first + page_count(block->size) * guard->head.page_size;
    uint64_t end = block->address + block->size;
    return (struct span){(uint8_t *)(block->address - first < PADDING_MAX ? first : block->address - PADDING_MAX),
                         (uint8_t *)(last - end < PADDING_MAX ? last : end + PADDING_MAX)};
}

static struct wire_guarded *record_at(const void *address)
{
    return &guard->blocks[((uint64_t)address - guard->head.start) / guard->head.page_size];
}

void *guard_allocate(size_t size, size_t alignment, uint64_t stack)
{
    if (!guard_start())
        return NULL;
    uint64_t pages = page_count(size);
    bool fits = size <= BLOCK_BYTES_MAX && alignment <= guard->head.page_size && !(alignment & (alignment - 1));
    uint64_t ordinal = block_count(guard, stack);
    bool is_chosen = fits && placement != WIRE_PLACE_NOWHERE && !*faultline_private_services.may_not_remap &&
                     choice_make(guard, stack, ordinal, pages, __atomic_load_n(&live, __ATOMIC_RELAXED));
    uint64_t address = is_chosen ? pages_take(guard, pages) : 0;
    if (!address)
        return NULL;
    if (alignment < ALIGNMENT_MIN)
        alignment = placement == WIRE_PLACE_FLUSH && !alignment ? 1 : ALIGNMENT_MIN;
    if (placement != WIRE_PLACE_AT_START)
        address = (address + pages * guard->head.page_size - (size ? size : 1)) & -alignment;
    uint8_t *block = (uint8_t *)address;
    struct wire_guarded *record = record_at(block);
    record->block = (struct wire_block){address, stack & WIRE_STACK_MASK, history_thread_number(),
                                        .size = size & WIRE_SIZE_MAX, .serial = (uint32_t)ordinal};
    struct span span = padded_span(&record->block);
    memset(span.start, PADDING_BYTE, (size_t)(block - span.start));
    memset(block + size, PADDING_BYTE, (size_t)(span.end - block) - size);
    __atomic_store_n(&record->state, WIRE_GUARD_LIVE, __ATOMIC_RELEASE);
    __atomic_add_fetch(&live, 1, __ATOMIC_RELAXED);
    __atomic_add_fetch(&guard->head.guarded, 1, __ATOMIC_RELAXED);
    return block;
}

static bool is_live_block(const void *address)
{
    const struct wire_guarded *record = record_at(address);
    return record->block.address == (uint64_t)address &&
           __atomic_load_n(&record->state, __ATOMIC_ACQUIRE) < WIRE_GUARD_FREED;
}

// Another allocator may have been given the holes.
bool guard_holds(const void *address)
{
    return guard && (uint64_t)address - guard->head.start < guard->head.page_count * guard->head.page_size &&
           (!has_holes || is_live_block(address));
}

static __attribute__((noreturn)) void check_fail(enum wire_guard_failure failure, const void *address)
{
    guard->head.failure = failure;
    guard->head.failed_address = (uint64_t)address;
    guard->head.failed_thread_pointer = sys_thread_pointer();
    abort();
}

// The changed byte that lies nearest to the block, or NULL.
static const uint8_t *padding_damage(const struct wire_block *record)
{
    struct span span = padded_span(record);
    for (const uint8_t *at = (uint8_t *)record->address + record->size; at < span.end; at++)
        if (*at != PADDING_BYTE)
            return at;
    for (const uint8_t *at = (uint8_t *)record->address; at > span.start;)
        if (*--at != PADDING_BYTE)
            return at;
    return NULL;
}

size_t guard_size(const void *block)
{
    if (!is_live_block(block))
        check_fail(WIRE_BAD_FREE, block);
    return record_at(block)->block.size;
}

void guard_free(void *block, uint64_t stack)
{
    struct wire_guarded *record = record_at(block);
    uint64_t pages = page_count(guard_size(block));
    uint64_t state = __atomic_exchange_n(&record->state, WIRE_GUARD_FREED, __ATOMIC_ACQ_REL);
    if (state >= WIRE_GUARD_FREED) // by another thread, just now
        check_fail(WIRE_BAD_FREE, block);
    const uint8_t *damage = padding_damage(&record->block);
    if (damage)
        check_fail(WIRE_PADDING_AT_FREE, damage);
    record->block.freed = stack & WIRE_STACK_MASK;
    record->block.freed_by = history_thread_number();
    __atomic_sub_fetch(&live, 1, __ATOMIC_RELAXED);
    if (state == WIRE_GUARD_CHECKED ||
        *faultline_private_services.may_not_remap) // the exiting thread may be reading it
        return;
    pages_retire(guard, page_start(record->block.address), pages);
    __atomic_store_n(&record->state, WIRE_GUARD_RETIRED, __ATOMIC_RELEASE);
}

void guard_owner_note(uint64_t address, uint64_t stack)
{
    if (guard && guard->head.owners)
        owner_add(guard, address, site_of(guard, stack));
}

// Each run of freed blocks, but for the last one's guard, which lies before a live block.
static void freed_pages_unmap(void)
{
    for (uint64_t page = 1; page < guard->head.page_count; page++) {
        uint64_t first = page;
        while (page < guard->head.page_count &&
               __atomic_load_n(&guard->blocks[page].state, __ATOMIC_ACQUIRE) == WIRE_GUARD_RETIRED)
            page += page_count(guard->blocks[page].block.size) + 1;
        if (page > first)
            SYS(munmap, guard->head.start + first * guard->head.page_size, (page - 1 - first) * guard->head.page_size);
    }
}

void guard_end(void)
{
    has_started = true;
    if (!guard || *faultline_private_services.may_not_remap || __atomic_exchange_n(&has_holes, true, __ATOMIC_SEQ_CST))
        return;
    pages_trim(guard);
    freed_pages_unmap();
}

// A program may have taken away the access to a block of its own.
static void live_block_check(struct wire_guarded *record)
{
    uint64_t state = WIRE_GUARD_LIVE;
    if (record->state != state || !__atomic_compare_exchange_n(&record->state, &state, WIRE_GUARD_CHECKED, false,
                                                               __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return;
    struct span span = padded_span(&record->block);
    bool is_readable = sys_readable((uint64_t)span.start & -sizeof(uint64_t)) &&
                       sys_readable((uint64_t)(span.end - 1) & -sizeof(uint64_t));
    const uint8_t *damage = is_readable ? padding_damage(&record->block) : NULL;
    if (!damage)
        return;
    NEXT(fflush)(NULL);
    check_fail(WIRE_PADDING_AT_EXIT, damage);
}

__attribute__((destructor)) static void exit_follow(void)
{
    for (uint64_t page = 0; guard && !*faultline_private_services.may_not_remap && page < pages_used(guard); page++)
        live_block_check(&guard->blocks[page]);
    bool sees_heap = guard && !python_hides_objects();
    if (faultline_private_services.is_wanted("FAULTLINE_GUARD"))
        faultline_private_services.coverage_tell(sees_heap ? guard->head.guarded : 0,
                                                 sees_heap ? guard->head.allocated : UINT64_MAX);
}

// libfaultline-guard.so: a block that ends at a guard page, and becomes one when it is freed. The padding around it is
// filled, and checked when the block is freed or the program exits.
#include "preload/crash/symbol.h"
#include "preload/crash/sys.h"
#include "preload/guard/choice.h"
#include "preload/guard/pages.h"
#include "preload/heap/guard.h"
#include "preload/heap/history.h"
#include "preload/record/private.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT_MIN = 16, BLOCK_BYTES_MAX = 256 << 20, PADDING_MAX = 256, PADDING_BYTE = 0xab };

static struct wire_guard *guard;
static enum wire_placement placement;
static bool has_started, is_under_why;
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
    is_under_why = plan;
    placement = choice_start(plan);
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

static struct wire_block *record_at(const void *address)
{
    return &guard->blocks[((uint64_t)address - guard->head.start) / guard->head.page_size];
}

void *guard_allocate(size_t size, size_t alignment, uint64_t stack)
{
    if (!guard_start())
        return NULL;
    uint64_t pages = page_count(size);
    bool fits = size <= BLOCK_BYTES_MAX && alignment <= guard->head.page_size && !(alignment & (alignment - 1));
    bool is_chosen = choice_make(guard, stack, fits ? pages : 0, __atomic_load_n(&live, __ATOMIC_RELAXED));
    uint64_t address = is_chosen && fits && placement != WIRE_PLACE_NOWHERE ? pages_take(guard, pages) : 0;
    if (!address)
        return NULL;
    if (alignment < ALIGNMENT_MIN)
        alignment = placement == WIRE_PLACE_FLUSH && !alignment ? 1 : ALIGNMENT_MIN;
    if (placement != WIRE_PLACE_AT_START)
        address = (address + pages * guard->head.page_size - (size ? size : 1)) & -alignment;
    uint8_t *block = (uint8_t *)address;
    struct wire_block *record = record_at(block);
    *record =
        (struct wire_block){address, stack & WIRE_STACK_MASK, history_thread_number(), .size = size & WIRE_SIZE_MAX};
    struct span span = padded_span(record);
    memset(span.start, PADDING_BYTE, (size_t)(block - span.start));
    memset(block + size, PADDING_BYTE, (size_t)(span.end - block) - size);
    __atomic_store_n(&record->serial, WIRE_GUARD_LIVE, __ATOMIC_RELEASE);
    __atomic_add_fetch(&live, 1, __ATOMIC_RELAXED);
    __atomic_add_fetch(&guard->head.guarded, 1, __ATOMIC_RELAXED);
    return block;
}

bool guard_holds(const void *address)
{
    return guard && (uint64_t)address - guard->head.start < guard->head.page_count * guard->head.page_size;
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
    const struct wire_block *record = record_at(block);
    if (record->address != (uint64_t)block || __atomic_load_n(&record->serial, __ATOMIC_ACQUIRE) == WIRE_GUARD_FREED)
        check_fail(WIRE_BAD_FREE, block);
    return record->size;
}

void guard_free(void *block, uint64_t stack)
{
    struct wire_block *record = record_at(block);
    uint64_t pages = page_count(guard_size(block));
    uint32_t state = __atomic_exchange_n(&record->serial, WIRE_GUARD_FREED, __ATOMIC_ACQ_REL);
    if (state == WIRE_GUARD_FREED) // by another thread, just now
        check_fail(WIRE_BAD_FREE, block);
    const uint8_t *damage = padding_damage(record);
    if (damage)
        check_fail(WIRE_PADDING_AT_FREE, damage);
    record->freed = stack & WIRE_STACK_MASK;
    record->freed_by = history_thread_number();
    if (state != WIRE_GUARD_CHECKED) // the exiting thread may still be reading it
        pages_retire(guard, page_start(record->address), pages);
    __atomic_sub_fetch(&live, 1, __ATOMIC_RELAXED);
}

void guard_owner_note(uint64_t address, uint64_t earlier_stack)
{
    if (!guard || !is_under_why)
        return;
    uint16_t *owners = guard->owners[wire_small_slot(address)], moved = site_of(guard, earlier_stack), site = moved;
    for (size_t i = 0; i < WIRE_OWNERS && moved && (!i || moved != site); i++) {
        uint16_t next = owners[i];
        owners[i] = moved;
        moved = next;
    }
}

void guard_end(void)
{
    has_started = true;
    if (guard)
        pages_trim(guard);
}

// A program may have taken away the access to a block of its own.
static void live_block_check(struct wire_block *record)
{
    uint32_t state = WIRE_GUARD_LIVE;
    if (record->serial != state || !__atomic_compare_exchange_n(&record->serial, &state, WIRE_GUARD_CHECKED, false,
                                                                __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return;
    struct span span = padded_span(record);
    bool is_readable = sys_readable((uint64_t)span.start & -sizeof(uint64_t)) &&
                       sys_readable((uint64_t)(span.end - 1) & -sizeof(uint64_t));
    const uint8_t *damage = is_readable ? padding_damage(record) : NULL;
    if (!damage)
        return;
    NEXT(fflush)(NULL);
    check_fail(WIRE_PADDING_AT_EXIT, damage);
}

__attribute__((destructor)) static void exit_follow(void)
{
    for (uint64_t page = 0; guard && page < pages_used(guard); page++)
        live_block_check(&guard->blocks[page]);
    if (faultline_private_services.is_wanted("FAULTLINE_GUARD"))
        faultline_private_services.coverage_tell(guard ? guard->head.guarded : 0,
                                                 guard ? guard->head.allocated : UINT64_MAX);
}

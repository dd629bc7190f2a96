#include "preload/guard/choice.h"

#include "preload/crash/line.h"
#include "preload/guard/pages.h"
#include "preload/heap/counter.h"

// The first blocks of a process are all guarded, and then one in so many; of each site, the first few in any case.
enum { FIRST_OF_PROCESS = 20000, ONE_IN = 64, FIRST_OF_SITE = 4 };
// A large block counts for more, since realloc has to copy it.
enum { PAGES_PER_COST = 16 };

static struct {
    uint32_t name;
    uint64_t skipped;
} suspects[WIRE_SUSPECTS_MAX];

static size_t suspect_count;
static uint64_t spent;

enum wire_placement choice_start(const char *text)
{
    if (!text || !*text)
        return WIRE_PLACE_AT_END;
    for (const char *at = text + 1; *at++ == ' ' && suspect_count < WIRE_SUSPECTS_MAX; suspect_count++) {
        suspects[suspect_count].name = (uint32_t)number_parse(&at, 16);
        at += *at == ':';
        suspects[suspect_count].skipped = number_parse(&at, 16);
    }
    return (enum wire_placement) * text;
}

uint16_t site_of(struct wire_guard *guard, uint64_t stack)
{
    for (size_t probe = 0; stack && probe < WIRE_SITE_PROBES; probe++) {
        size_t index = (wire_site_slot(stack) + probe) % WIRE_SITES;
        uint64_t *slot = &guard->sites[index].stack, held = __atomic_load_n(slot, __ATOMIC_RELAXED);
        if (index && !held &&
            __atomic_compare_exchange_n(slot, &held, stack, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            return (uint16_t)index;
        if (held == stack)
            return (uint16_t)index;
    }
    return 0;
}

static bool is_suspect(const struct wire_stack *stack, uint64_t ordinal)
{
    uint32_t name = stack ? wire_site_name(stack->addresses, stack->count) : 0;
    for (size_t i = 0; i < suspect_count; i++)
        if (suspects[i].name == name)
            return ordinal >= suspects[i].skipped;
    return false;
}

uint64_t block_count(struct wire_guard *guard, uint64_t stack)
{
    counter_add(&guard->head.allocated, 1);
    return counter_add(&guard->sites[site_of(guard, stack)].count, 1);
}

bool choice_make(const struct wire_guard *guard, uint64_t stack, uint64_t ordinal, uint64_t pages, uint64_t live)
{
    uint64_t allocated = __atomic_load_n(&guard->head.allocated, __ATOMIC_RELAXED), limit = pages_live_limit(guard);
    if (live >= limit)
        return false;
    if (suspect_count)
        return is_suspect((const struct wire_stack *)stack, ordinal);
    // Half the room is kept for the sites that are yet to come.
    bool has_credit =
        live < limit / 2 && __atomic_load_n(&spent, __ATOMIC_RELAXED) < FIRST_OF_PROCESS + allocated / ONE_IN;
    if (ordinal >= FIRST_OF_SITE && !has_credit)
        return false;
    __atomic_add_fetch(&spent, 1 + pages / PAGES_PER_COST, __ATOMIC_RELAXED);
    return true;
}

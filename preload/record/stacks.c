// Each step of a walk waits for the one before. A stack that was seen lately is recognised faster, by looking for its
// return addresses where they lay then.
#include "preload/record/stacks.h"

#include "preload/crash/altstack.h"
#include "preload/crash/startup.h"
#include "preload/record/intern.h"

#include <string.h>

enum { RECENT_BITS = 12, PROBES = 4, WORD = sizeof(uint64_t) };

// It follows the addresses of a stack whose shape is fixed.
struct trailer {
    uint64_t depth;
    uint16_t places[SHAPE_DEPTH_MAX];
};

struct recent {
    const struct wire_stack *stacks[1 << RECENT_BITS];
};

static uint64_t recent_address;
uint64_t (*script_stack_source)(void);

static uint64_t script_stack(void)
{
    return script_stack_source ? script_stack_source() : 0;
}

static size_t capture_with_script(struct call_site site, uint64_t *addresses, size_t limit, uint64_t script)
{
    size_t count = stack_capture(site, addresses, script ? limit - 1 : limit);
    if (script)
        addresses[count++] = script | WIRE_SCRIPT_MARK;
    return count;
}

void short_stack_capture(struct call_site site, struct wire_short_stack *stack)
{
    stack->count = capture_with_script(site, stack->addresses, WIRE_SHORT_STACK, script_stack());
}

// 0 if this is the stack at the site, and else the first address that differs. It reads only what a walk would.
static uint64_t stack_difference(const struct wire_stack *stack, struct call_site site, size_t depth)
{
    const struct trailer *trailer = (const void *)(stack->addresses + stack->count);
    const uint64_t *words = (const uint64_t *)site.stack_pointer;
    if (trailer->depth != depth || stack->addresses[0] != return_address_strip(site.return_address) ||
        !is_on_own_stack((uint64_t)&words[trailer->places[stack->count - 1]]))
        return 1;
    for (size_t i = 1; i < stack->count; i++) {
        uint64_t address = return_address_strip(words[trailer->places[i]]);
        if (address != stack->addresses[i])
            return address | 1;
    }
    return 0;
}

// `slot` may be NULL.
static uint64_t stack_walk(struct call_site site, size_t depth, const struct wire_stack **slot)
{
    uint64_t words[1 + WIRE_STACK_MAX];
    struct stack_shape shape;
    words[0] = stack_capture_shaped(site, words + 1, depth, &shape);
    if (!shape.is_fixed)
        return intern_words(words, 1 + words[0]);
    struct trailer trailer = {.depth = depth};
    memcpy(trailer.places, shape.places, sizeof shape.places);
    memcpy(words + 1 + words[0], &trailer, sizeof trailer);
    uint64_t stack = intern_words(words, 1 + words[0] + sizeof trailer / WORD);
    if (slot)
        __atomic_store_n(slot, (const struct wire_stack *)stack, __ATOMIC_RELEASE);
    return stack;
}

static __attribute__((noinline)) uint64_t scripted_stack_walk(struct call_site site, size_t depth, uint64_t script)
{
    uint64_t words[1 + WIRE_STACK_MAX];
    words[0] = capture_with_script(site, words + 1, depth, script);
    return intern_words(words, 1 + words[0]);
}

uint64_t intern_stack(struct call_site site, size_t depth)
{
    if (!startup.enabled)
        return 0;
    uint64_t script = script_stack();
    if (script)
        return scripted_stack_walk(site, depth, script);
    if (depth > SHAPE_DEPTH_MAX || !is_on_own_stack(site.stack_pointer))
        return stack_walk(site, depth, NULL);
    struct recent *recent = recent_address ? (void *)recent_address : sys_map_once(&recent_address, sizeof *recent);
    const struct wire_stack **slot = NULL;
    uint64_t key = site.stack_pointer, difference = site.return_address;
    for (int probe = 0; recent && probe < PROBES; probe++) {
        key = (key ^ difference) * 0x9e3779b97f4a7c15;
        slot = &recent->stacks[key >> (64 - RECENT_BITS)];
        const struct wire_stack *stack = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
        if (!stack)
            break;
        difference = stack_difference(stack, site, depth);
        if (!difference)
            return (uint64_t)stack;
    }
    return stack_walk(site, depth, slot);
}

void stacks_forget(void)
{
    struct recent *recent = (void *)recent_address;
    stack_capture_forget();
    for (size_t i = 0; recent && i < 1 << RECENT_BITS; i++)
        __atomic_store_n(&recent->stacks[i], NULL, __ATOMIC_RELAXED);
}

#include "core/stack/code_order.h"

#include "core/arch/instruction.h"
#include "core/debuginfo/places.h"

enum { FUNCTION_BYTES_MAX = 256 << 10 };

// Empty unless all of it can be decoded.
static struct instructions function_decode(struct arena *arena, struct module *module, uint64_t address)
{
    const struct place *function = module_function_place(module, address);
    struct code_ranges parts = function ? place_ranges(arena, function, 0) : (struct code_ranges){0};
    struct instructions code = {0};
    size_t size = 0;
    const uint8_t *bytes = parts.count == 1 ? module_bytes(module, parts.items[0].start, &size) : NULL;
    uint64_t length = bytes ? parts.items[0].end - parts.items[0].start : 0;
    if (!length || length > size || length > FUNCTION_BYTES_MAX)
        return code;
    instructions_decode(arena, bytes, length, parts.items[0].start, &code);
    return instructions_at(&code, parts.items[0].end - 1) ? code : (struct instructions){0};
}

bool code_always_passes(struct module *module, uint64_t earlier, uint64_t later)
{
    SCOPED_ARENA(arena);
    struct instructions code = function_decode(arena, module, later);
    const struct instruction *first = instructions_at(&code, earlier), *last = instructions_at(&code, later);
    if (!first || !last || first > last)
        return false;
    bool *is_jumped_to = arena_alloc(arena, code.count);
    // A loop around the later one is taken in, and must have no other way in either.
    for (const struct instruction *at = last; at < code.items + code.count; at++) {
        const struct instruction *target = instructions_at(&code, instruction_jump_target(at));
        if (target && target > first && target <= last)
            last = at;
    }
    FOR_EACH (at, &code) {
        const struct instruction *target = instructions_at(&code, instruction_jump_target(at));
        if (!target || target <= first || target > last)
            continue;
        if (at < first || at > last)
            return false;
        is_jumped_to[target - code.items] = true;
    }
    // What nothing leads to is a switch's case or a landing pad, which may be entered from anywhere.
    bool is_reached = true;
    for (const struct instruction *at = first + 1; at <= last; at++) {
        is_reached = (is_reached && instruction_falls_through(at - 1)) || is_jumped_to[at - code.items];
        if (!is_reached && at->operation != OPERATION_NOTHING)
            return false;
    }
    return true;
}

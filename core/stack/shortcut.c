#include "core/stack/shortcut.h"

struct shortcut {
    uint64_t frame_size;
    uint64_t frame_pointer_depth; // below the caller's stack pointer; 0 if it does not point into the frame
    size_t saved_count;
    struct {
        int number;
        uint64_t depth;
    } saved[REGISTER_COUNT];
};

struct shortcut *shortcut_learn(struct arena *arena, const struct registers *frame, const struct registers *caller,
                                const struct saved_places *places)
{
    uint64_t top = caller->values[REGISTER_SP], frame_pointer_depth = top - frame->values[REGISTER_FP];
    struct shortcut shortcut = {.frame_size = top - frame->values[REGISTER_SP]};
    shortcut.frame_pointer_depth = frame_pointer_depth <= shortcut.frame_size ? frame_pointer_depth : 0;
    if (places->is_irregular || !places->addresses[REGISTER_PC])
        return NULL;
    for (int number = 0; number < REGISTER_COUNT; number++) {
        uint64_t depth = top - places->addresses[number];
        if (!places->addresses[number])
            continue;
        if (!depth || depth > shortcut.frame_size)
            return NULL;
        shortcut.saved[shortcut.saved_count].number = number;
        shortcut.saved[shortcut.saved_count++].depth = depth;
    }
    return arena_copy(arena, &shortcut, sizeof shortcut);
}

bool shortcut_take(struct target *target, const struct shortcut *shortcut, const struct registers *frame,
                   struct registers *caller)
{
    uint64_t top = frame->values[REGISTER_SP] + shortcut->frame_size;
    // With alloca, the frame's size varies, and then the frame pointer is somewhere else.
    if (shortcut->frame_pointer_depth && frame->values[REGISTER_FP] != top - shortcut->frame_pointer_depth)
        return false;
    *caller = *frame;
    caller->known &= REGISTERS_KEPT;
    caller->vectors = NULL;
    register_set(caller, REGISTER_SP, top);
    for (size_t i = 0; i < shortcut->saved_count; i++) {
        int number = shortcut->saved[i].number;
        if (!target_read(target, top - shortcut->saved[i].depth, &caller->values[number], WORD_SIZE))
            return false;
        caller->known |= REGISTER_BIT(number);
    }
    return true;
}

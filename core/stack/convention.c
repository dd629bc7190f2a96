#include "core/stack/convention.h"

enum { GUESSED_FRAME_MAX = 1 << 20 };

void return_address_settle(const struct target *target, struct registers *caller)
{
    uint64_t stripped = architecture.return_address_strip(caller->values[REGISTER_PC]);
    if (stripped != caller->values[REGISTER_PC] && target_has_code_at(target, stripped))
        caller->values[REGISTER_PC] = stripped;
}

static bool return_through(struct target *target, uint64_t slot, struct registers *caller)
{
    register_set(caller, REGISTER_PC, target_word(target, slot));
    register_set(caller, REGISTER_SP, slot + WORD_SIZE);
    return_address_settle(target, caller);
    return target_has_code_at(target, caller->values[REGISTER_PC]);
}

bool call_undo(struct target *target, const struct registers *frame, struct registers *caller)
{
    *caller = *frame;
    if (CALL_PUSH_SIZE)
        return return_through(target, frame->values[REGISTER_SP], caller);
    caller->known &= ~REGISTER_BIT(REGISTER_LINK);
    caller->values[REGISTER_PC] = frame->values[REGISTER_LINK];
    return register_is_known(frame, REGISTER_LINK) && caller->values[REGISTER_PC] % INSTRUCTION_ALIGNMENT == 0 &&
           target_has_code_at(target, caller->values[REGISTER_PC]);
}

enum step_result frame_pointer_step(struct target *target, const struct registers *frame, struct registers *caller)
{
    uint64_t pointer = frame->values[REGISTER_FP];
    *caller = (struct registers){0};
    register_set(caller, REGISTER_FP, target_word(target, pointer));
    bool is_plausible =
        register_is_known(frame, REGISTER_FP) && pointer - frame->values[REGISTER_SP] < GUESSED_FRAME_MAX;
    return is_plausible && return_through(target, pointer + WORD_SIZE, caller) ? STEP_DONE : STEP_NO_RULES;
}

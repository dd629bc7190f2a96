#include "core/stack/step.h"

#include "core/base/worker.h"
#include "core/debuginfo/frame_rules.h"
#include "core/stack/convention.h"
#include "core/stack/frame_edges.h"
#include "core/stack/unwinder.h"

struct stepper {
    struct space *space;
    struct unwinder *unwinder;
    struct table shortcuts;
    uint64_t latest_address; // a recursion asks for one again and again
    const struct shortcut *latest_shortcut;
};

struct stepper *stepper_create(struct space *space)
{
    struct stepper *stepper = ARENA_NEW(space->target->arena, struct stepper);
    stepper->space = space;
    stepper->unwinder = unwinder_create(space);
    return stepper;
}

struct space *stepper_space(const struct stepper *stepper)
{
    return stepper->space;
}

bool stepper_function_range(struct stepper *stepper, uint64_t address, uint64_t *start, uint64_t *end)
{
    return unwinder_function_range(stepper->unwinder, address, start, end);
}

uint64_t stepper_exception_table(struct stepper *stepper, uint64_t address)
{
    return unwinder_exception_table(stepper->unwinder, address);
}

static enum step_result libunwind_step(struct stepper *stepper, const struct registers *frame, uint64_t address,
                                       struct registers *caller)
{
    struct shortcut *shortcut = NULL;
    enum step_result result = unwinder_step(stepper->unwinder, frame, address, caller, &shortcut);
    if (shortcut)
        *table_slot(stepper->space->target->arena, &stepper->shortcuts, address) = shortcut;
    return result;
}

// A linker's stub, or a leaf without rules: the link register leads into compiled code, and no frame record has it.
static bool is_frameless(struct stepper *stepper, const struct registers *frame)
{
    uint64_t link = frame->values[REGISTER_LINK], start, end;
    uint64_t recorded = target_word(stepper->space->target, frame->values[REGISTER_FP] + WORD_SIZE);
    return register_is_known(frame, REGISTER_LINK) && architecture.return_address_strip(recorded) != link &&
           stepper_function_range(stepper, link - 1, &start, &end);
}

static bool signal_frame_step(struct stepper *stepper, const struct image *image, const struct registers *frame,
                              struct registers *caller)
{
    uint8_t code[SIGNAL_RETURN_SIZE];
    uint64_t words[MCONTEXT_WORDS];
    if (!space_read_constant(stepper->space, image, frame->values[REGISTER_PC], code, sizeof code) ||
        !architecture.code_is_signal_return(code) ||
        !target_read(stepper->space->target, frame->values[REGISTER_SP] + SIGNAL_FRAME_REGISTERS, words, sizeof words))
        return false;
    *caller = architecture.registers_from_mcontext(words);
    struct target *target = stepper->space->target;
    uint64_t state = frame->values[REGISTER_SP] + SIGNAL_FRAME_FLOAT_STATE;
    registers_set_vectors(caller, target_vector_registers(
                                      target, SIGNAL_FRAME_POINTS_AT_FLOAT_STATE ? target_word(target, state) : state));
    return true;
}

static enum step_result libdw_step(struct stepper *stepper, const struct image *image, const struct registers *frame,
                                   uint64_t address, struct registers *caller)
{
    struct target *target = stepper->space->target;
    struct machine machine = {.target = target, .image = image, .registers = *frame, .address = address - image->bias};
    struct saved_places places = {0};
    enum rules_result result = frame_rules_step(&machine, caller, &places);
    // Go calls its signal handler's frame the outermost. It keeps a link register at the bottom of each frame.
    if (result == RULES_END_STACK && !CALL_PUSH_SIZE && module_is_go(image->module)) {
        register_set(caller, REGISTER_PC, target_word(target, frame->values[REGISTER_SP]));
        return target_has_code_at(target, caller->values[REGISTER_PC]) ? STEP_DONE : STEP_OUTERMOST;
    }
    if (result != RULES_FOLLOWED)
        return result == RULES_END_STACK ? STEP_OUTERMOST : STEP_NO_RULES;
    return_address_settle(target, caller);
    *table_slot(target->arena, &stepper->shortcuts, address) = shortcut_learn(target->arena, frame, caller, &places);
    return STEP_DONE;
}

// Fails where the rules can be taken as they are.
static bool edge_step(struct stepper *stepper, const struct image *image, const struct registers *frame,
                      struct registers *caller)
{
    uint64_t address = frame->values[REGISTER_PC], start;
    if (epilogue_has_begun(stepper->space, address) && epilogue_finish(stepper, frame, caller)) {
        return_address_settle(stepper->space->target, caller);
        return true;
    }
    struct machine machine = {
        .target = stepper->space->target, .image = image, .registers = *frame, .address = address - image->bias};
    if (!frame_rules_are_as_on_entry(image->module, machine.address, &start))
        return false;
    uint64_t growth = prologue_growth(stepper->space, start + image->bias, address);
    machine.registers.values[REGISTER_SP] += growth;
    if (!growth || frame_rules_step(&machine, caller, &(struct saved_places){0}) != RULES_FOLLOWED)
        return false;
    return_address_settle(stepper->space->target, caller);
    return true;
}

static enum step_result debug_frame_step(struct stepper *stepper, const struct image *image,
                                         const struct registers *frame, uint64_t address, struct registers *caller)
{
    if (!module_has_debug_frame(image->module) || !worker_step_begin(image->module->path))
        return STEP_NO_RULES;
    enum step_result result =
        module_debug_frame_open(image->module) ? libdw_step(stepper, image, frame, address, caller) : STEP_NO_RULES;
    worker_step_end();
    return result == STEP_OUTERMOST ? STEP_NO_RULES : result;
}

enum step_result stepper_step(struct stepper *stepper, const struct registers *frame, bool is_exact,
                              struct registers *caller)
{
    struct target *target = stepper->space->target;
    uint64_t address = frame->values[REGISTER_PC] - !is_exact, start, end;
    if (address != stepper->latest_address || !stepper->latest_shortcut)
        stepper->latest_shortcut = table_find(&stepper->shortcuts, address);
    stepper->latest_address = address;
    const struct shortcut *shortcut = stepper->latest_shortcut;
    if (shortcut && shortcut_take(target, shortcut, frame, caller)) {
        return_address_settle(target, caller);
        return STEP_DONE;
    }
    stepper->latest_shortcut = NULL; // another may be learned
    const struct image *image = space_image_at(stepper->space, address);
    // The trampoline may start its mapping, and then the address before it is no code.
    if (target_has_code_at(target, frame->values[REGISTER_PC]) && signal_frame_step(stepper, image, frame, caller))
        return STEP_THROUGH_SIGNAL;
    if (!target_has_code_at(target, address) || frame->values[REGISTER_PC] % INSTRUCTION_ALIGNMENT)
        return call_undo(target, frame, caller) ? STEP_DONE : STEP_DAMAGED;
    if (LIBUNWIND_CAN_STEP && stepper_function_range(stepper, address, &start, &end))
        return libunwind_step(stepper, frame, address, caller);
    if (EDGES_MAY_LACK_RULES && is_exact && image && edge_step(stepper, image, frame, caller))
        return STEP_DONE;
    enum step_result result =
        image && !LIBUNWIND_CAN_STEP ? libdw_step(stepper, image, frame, address, caller) : STEP_NO_RULES;
    if (image && result == STEP_NO_RULES)
        result = debug_frame_step(stepper, image, frame, address, caller);
    if (result != STEP_NO_RULES)
        return result;
    if (!CALL_PUSH_SIZE && is_exact && is_frameless(stepper, frame) && call_undo(target, frame, caller)) {
        registers_forget_scratch(caller);
        return STEP_DONE;
    }
    return frame_pointer_step(target, frame, caller);
}

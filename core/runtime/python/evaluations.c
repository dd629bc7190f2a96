#include "core/runtime/python/evaluations.h"

#include "core/stack/code.h"

enum { DEPTH_MAX = 1 << 20 };

struct search {
    struct examination *examination;
    struct arena *arena;
    struct code_range evaluator;
    uint64_t frame_size; // the evaluator's
    struct table verdicts_by_address;
};

// A stripped interpreter has no name for the evaluator's cold part. That has the same frame, and jumps back.
static bool is_cold_part(struct search *search, uint64_t address)
{
    static bool verdicts[] = {false, true};
    void **slot = table_slot(search->arena, &search->verdicts_by_address, address);
    if (!*slot) {
        SCOPED_ARENA(scratch);
        struct instructions code = code_function_at(scratch, search->examination->stepper, address);
        bool jumps_back = false;
        FOR_EACH (at, &code)
            jumps_back |= instruction_jump_target(at) > search->evaluator.start &&
                          instruction_jump_target(at) < search->evaluator.end;
        *slot = &verdicts[jumps_back];
    }
    return *(bool *)*slot;
}

static bool is_in_evaluator(const struct search *search, const struct stack_frame *frame)
{
    return stack_frame_address(frame) >= search->evaluator.start && stack_frame_address(frame) < search->evaluator.end;
}

static uint64_t frame_size(const struct stack_frame *frame)
{
    return frame->frame_address - frame->registers.values[REGISTER_SP];
}

static bool is_evaluation(struct search *search, const struct stack_frame *frame)
{
    uint64_t address = stack_frame_address(frame);
    const struct python *python = search->examination->interpreter_state;
    bool may_be_cold = (!search->frame_size || frame_size(frame) == search->frame_size) &&
                       space_image_at(search->examination->space, address) == python->image;
    return is_in_evaluator(search, frame) || (may_be_cold && is_cold_part(search, address));
}

void evaluations_match(struct examination *examination, struct stack *stack, struct python_calls *calls)
{
    SCOPED_ARENA(arena);
    struct search search = {.examination = examination, .arena = arena};
    const struct python *python = examination->interpreter_state;
    uint64_t entry = image_export(python->image, "_PyEval_EvalFrameDefault");
    if (!stack->frames.count ||
        !stepper_function_range(examination->stepper, entry, &search.evaluator.start, &search.evaluator.end))
        return;
    FOR_EACH (frame, &stack->frames)
        if (!frame->is_exact && frame->frame_address && is_in_evaluator(&search, frame))
            search.frame_size = frame_size(frame);
    struct VECTOR_OF(uint64_t) addresses = {0};
    struct stack_frame frame;
    for (size_t at = stack->frames.items[0].position; at < DEPTH_MAX && stack_frame_at(stack, at, &frame); at++)
        if (is_evaluation(&search, &frame))
            VECTOR_PUSH(arena, &addresses, frame.registers.values[REGISTER_SP]);
    // The innermost call may not have linked its frame yet.
    size_t spare = addresses.count > calls->list.count ? addresses.count - calls->list.count : 0;
    for (size_t i = 0; i < calls->list.count && i + spare < addresses.count; i++)
        calls->list.items[i].stack_address = addresses.items[i + spare];
}

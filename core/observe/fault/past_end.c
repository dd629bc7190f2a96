#include "core/observe/fault/past_end.h"

#include "core/stack/code.h"

enum { PADDING_MAX = 64, FRAMES_MAX = 16 };

static bool ends_open(const struct instructions *code, struct code_range range)
{
    const struct instruction *last = instructions_at(code, range.end - 1);
    return last && instruction_falls_through(last);
}

// Whether running past its last instruction is the only way for it to be left while its caller still waits.
static bool has_no_other_exit(struct examination *examination, struct code_range function)
{
    SCOPED_ARENA(arena);
    struct instructions code = code_function_at(arena, examination->stepper, function.start);
    FOR_EACH (at, &code) {
        uint64_t target = instruction_jump_target(at);
        bool is_jump = target || at->operation == OPERATION_JUMP;
        if (at->operation == OPERATION_RETURN || (is_jump && (target < function.start || target >= function.end)))
            return false;
    }
    return ends_open(&code, function);
}

static void innermost_replace(struct examination *examination, size_t index, struct code_range function)
{
    struct stack_frames *frames = &examination->stack.frames;
    *frames = (struct stack_frames){frames->items + index, frames->count - index, 0};
    // Other code has run in its frame since, so only the place is known.
    frames->items[0] = (struct stack_frame){.position = frames->items[0].position};
    register_set(&frames->items[0].registers, REGISTER_PC, function.end);
    examination->report->seen.instruction =
        (struct seen_instruction){examination->report->witness, .is_past_end = true};
}

// The caller called one function, and another is running in its place.
static bool replaced_callee_find(struct examination *examination, size_t index)
{
    const struct stack_frame *frame = &examination->stack.frames.items[index], *caller = frame + 1;
    uint64_t address = stack_frame_address(frame);
    uint64_t called =
        caller->is_exact ? 0 : code_direct_callee(examination->space, caller->registers.values[REGISTER_PC]);
    struct code_range function;
    if (!called || !stepper_function_range(examination->stepper, called, &function.start, &function.end) ||
        function.start != called || (address >= function.start && address < function.end) ||
        !has_no_other_exit(examination, function))
        return false;
    innermost_replace(examination, index, function);
    return true;
}

static bool function_before(struct examination *examination, uint64_t address, struct code_range *function)
{
    for (uint64_t back = 1; back <= PADDING_MAX; back++)
        if (stepper_function_range(examination->stepper, address - back, &function->start, &function->end))
            return true;
    return false;
}

// The frame's code was entered from the function before it, whose own frame still lies on the stack.
static bool buried_frame_find(struct examination *examination, const struct stack_frame *frame)
{
    SCOPED_ARENA(arena);
    struct registers at_end = frame->registers, caller;
    struct code_range own = {stack_frame_address(frame), 0}, function;
    if (stepper_function_range(examination->stepper, own.start, &own.start, &own.end)) {
        if (stepper_step(examination->stepper, &frame->registers, frame->is_exact, &at_end) != STEP_DONE)
            return false;
        at_end.values[REGISTER_SP] -= CALL_PUSH_SIZE;
    }
    if (!function_before(examination, own.start, &function))
        return false;
    register_set(&at_end, REGISTER_PC, function.end);
    struct instructions code = code_function_at(arena, examination->stepper, function.start);
    if (!ends_open(&code, function) || stepper_step(examination->stepper, &at_end, false, &caller) != STEP_DONE ||
        code_callee(examination->space, caller.values[REGISTER_PC]).address != function.start)
        return false;
    examination->stack = stack_unwind(examination->arena, examination->stepper, &at_end, false);
    innermost_replace(examination, 0, function);
    return true;
}

static bool has_jump_out(struct examination *examination, uint64_t entry)
{
    SCOPED_ARENA(arena);
    struct instructions code = code_function_at(arena, examination->stepper, entry);
    FOR_EACH (at, &code)
        if ((at->operation == OPERATION_JUMP || instruction_jump_target(at)) &&
            !instructions_at(&code, instruction_jump_target(at)))
            return true;
    return !code.count;
}

// The link register still holds the return address of a function's last call, so the next function seems to be its
// callee.
static bool false_callee_find(struct examination *examination, size_t index)
{
    SCOPED_ARENA(arena);
    const struct stack_frame *frame = &examination->stack.frames.items[index], *caller = frame + 1;
    uint64_t returned_to = caller->registers.values[REGISTER_PC];
    uint64_t called = caller->is_exact ? 0 : code_direct_callee(examination->space, returned_to);
    struct code_range own, function;
    if (!called || !stepper_function_range(examination->stepper, stack_frame_address(frame), &own.start, &own.end) ||
        called == own.start || own.start - returned_to > PADDING_MAX ||
        !function_before(examination, own.start, &function) || returned_to <= function.start ||
        returned_to > function.end)
        return false;
    struct instructions code = code_function_at(arena, examination->stepper, function.start);
    FOR_EACH (at, &code)
        if (at->address >= returned_to && !instruction_falls_through(at))
            return false;
    if (!code_may_be_stub(examination->space, called) && has_jump_out(examination, called))
        return false;
    innermost_replace(examination, index + 1, function);
    return true;
}

static bool has_rules(struct examination *examination, const struct stack_frame *frame)
{
    uint64_t start, end;
    return stepper_function_range(examination->stepper, stack_frame_address(frame), &start, &end);
}

void past_end_find(struct examination *examination)
{
    const struct stack_frames *frames = &examination->stack.frames;
    const struct stack_frame *innermost = frames->items, *outermost = frames->items + frames->count - 1;
    bool is_in_gap =
        !has_rules(examination, innermost) && space_image_at(examination->space, stack_frame_address(innermost));
    if (is_in_gap && buried_frame_find(examination, innermost))
        return;
    for (size_t i = 0; i + 1 < frames->count && i < FRAMES_MAX; i++)
        if (replaced_callee_find(examination, i) || (!CALL_PUSH_SIZE && false_callee_find(examination, i)))
            return;
    // Whatever took the place of a return address has ended the stack early.
    if (outermost->frame_address && has_rules(examination, outermost))
        buried_frame_find(examination, outermost);
}

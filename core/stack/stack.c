#include "core/stack/stack.h"

#include <inttypes.h>

enum { FRAMES_MAX = 1 << 24, DISTINCT_MAX = 1 << 14, SIGNAL_FRAMES_MAX = 64, CHECKPOINT_EVERY = 256 };

struct distinct_frame {
    struct stack_frame frame; // as first met
    size_t last_position, listed_at;
    bool is_listed;
};

struct walk {
    struct arena *arena;
    size_t fold_from;
    struct table exact_indexes, return_indexes; // into `distinct` by address, plus one
    struct VECTOR_OF(struct distinct_frame) distinct;
    struct VECTOR_OF(uint16_t) order;
};

static size_t distinct_index(struct walk *walk, const struct stack_frame *frame)
{
    uint64_t address = frame->registers.values[REGISTER_PC];
    size_t latest = walk->order.count ? walk->order.items[walk->order.count - 1] : 0;
    const struct stack_frame *before = walk->order.count ? &walk->distinct.items[latest].frame : NULL;
    if (before && !before->is_exact && !frame->is_exact && before->registers.values[REGISTER_PC] == address)
        return latest;
    void **slot = table_slot(walk->arena, frame->is_exact ? &walk->exact_indexes : &walk->return_indexes, address);
    if (!*slot || frame->signal_frame) {
        VECTOR_PUSH(walk->arena, &walk->distinct, {.frame = *frame});
        *slot = (void *)walk->distinct.count;
    }
    return (size_t)*slot - 1;
}

static void walk_add(struct walk *walk, const struct stack_frame *frame)
{
    size_t index = distinct_index(walk, frame);
    walk->distinct.items[index].last_position = walk->order.count;
    VECTOR_PUSH(walk->arena, &walk->order, (uint16_t)index);
}

// A recursion runs from an address's first appearance to its last, and on through those that overlap it.
static size_t recursion_end(const struct walk *walk, size_t start)
{
    size_t end = start + 1;
    for (size_t i = start; i < end; i++) {
        size_t last = walk->distinct.items[walk->order.items[i]].last_position;
        end = last >= end ? last + 1 : end;
    }
    return end;
}

// A long recursion lists each of its addresses once, with a count, so even an irregular one stays small.
static void walk_list(struct walk *walk, struct arena *arena, struct stack *stack)
{
    for (size_t start = 0, end; start < walk->order.count; start = end) {
        end = recursion_end(walk, start);
        for (size_t position = start; position < end; position++) {
            struct distinct_frame *entry = &walk->distinct.items[walk->order.items[position]];
            if (entry->is_listed && end - start >= walk->fold_from) {
                struct stack_frame *listed = &stack->frames.items[entry->listed_at];
                listed->repeats = listed->repeats ? listed->repeats + 1 : 2;
                continue;
            }
            struct stack_frame frame = entry->frame;
            if (entry->is_listed && !stack_frame_at(stack, position, &frame))
                continue;
            entry->is_listed = true;
            entry->listed_at = stack->frames.count;
            VECTOR_PUSH(arena, &stack->frames, frame);
        }
    }
}

// Go's own code has no entry in the table that C and C++ code has.
static bool is_go_code(struct stepper *stepper, uint64_t address)
{
    const struct image *image = space_image_at(stepper_space(stepper), address);
    uint64_t start, end;
    return image && module_is_go(image->module) && !stepper_function_range(stepper, address, &start, &end);
}

// A function that still has its return address in the link register needs no stack.
static bool lies_outside(const struct registers *caller, const struct registers *frame)
{
    bool may_be_frameless = !CALL_PUSH_SIZE && register_is_known(frame, REGISTER_LINK);
    return caller->values[REGISTER_SP] + may_be_frameless > frame->values[REGISTER_SP];
}

static const char *step_trouble(struct arena *arena, struct target *target, enum step_result result,
                                const struct registers *frame, const struct registers *caller)
{
    if (result == STEP_NO_RULES)
        return "the last frame's code has no unwind information";
    if (result == STEP_DAMAGED ||
        (result == STEP_DONE && !lies_outside(caller, frame) &&
         target_mapping(target, caller->values[REGISTER_SP]) == target_mapping(target, frame->values[REGISTER_SP])))
        return "the stack is damaged or unreadable below the last frame";
    const struct mapping *code = target_mapping(target, caller->values[REGISTER_PC]);
    if (result == STEP_DONE && !(code && code->executable))
        return arena_printf(arena, "the next return address, 0x%" PRIx64 ", is not code: the stack was overwritten",
                            caller->values[REGISTER_PC]);
    return NULL;
}

// Completes the frame, and finds its caller's registers. A signal's trampoline gives way to the frame it interrupted.
static enum step_result frame_step(struct stepper *stepper, struct stack_frame *frame, struct registers *caller)
{
    enum step_result result = stepper_step(stepper, &frame->registers, frame->is_exact, caller);
    for (int i = 0; result == STEP_THROUGH_SIGNAL && i < SIGNAL_FRAMES_MAX; i++) {
        frame->signal_frame = frame->registers.values[REGISTER_SP];
        frame->registers = *caller;
        frame->is_exact = true;
        result = stepper_step(stepper, &frame->registers, true, caller);
    }
    if (result == STEP_DONE && lies_outside(caller, &frame->registers))
        frame->frame_address = caller->values[REGISTER_SP];
    return result;
}

static void frame_move_out(struct stack_frame *frame, const struct registers *caller)
{
    frame->registers = *caller;
    frame->position++;
    frame->frame_address = frame->signal_frame = 0;
    frame->is_exact = false;
}

static void frame_size_count(struct stack *stack, const struct stack_frame *frame)
{
    uint64_t size = frame->frame_address ? frame->frame_address - frame->registers.values[REGISTER_SP] : 0;
    stack->bytes_used += size;
    stack->largest_frame = size > stack->largest_frame ? size : stack->largest_frame;
}

struct stack stack_unwind_folding(struct arena *arena, struct stepper *stepper, const struct registers *innermost,
                                  bool is_exact, size_t fold_from)
{
    SCOPED_ARENA(scratch);
    struct target *target = stepper_space(stepper)->target;
    struct walk walk = {.arena = scratch, .fold_from = fold_from};
    struct stack stack = {.stepper = stepper};
    struct stack_frame frame = {.registers = *innermost, .is_exact = is_exact};
    struct registers caller = {0};
    for (int signal_frames = 0; !stack.cut_short;) {
        enum step_result result = frame_step(stepper, &frame, &caller);
        frame_size_count(&stack, &frame);
        walk_add(&walk, &frame);
        if (stack.depth++ % CHECKPOINT_EVERY == 0)
            VECTOR_PUSH(arena, &stack.checkpoints, frame);
        if (result == STEP_OUTERMOST || (result == STEP_DONE && !caller.values[REGISTER_PC]))
            break;
        bool is_recursing = result == STEP_DONE && frame.frame_address && !frame.is_exact &&
                            caller.values[REGISTER_PC] == frame.registers.values[REGISTER_PC]; // so already checked
        stack.cut_short = is_recursing ? NULL : step_trouble(arena, target, result, &frame.registers, &caller);
        if (stack.cut_short && is_go_code(stepper, stack_frame_address(&frame)))
            stack.cut_short = "Go's runtime changes stacks here";
        signal_frames += frame.signal_frame != 0;
        if (stack.depth == FRAMES_MAX || walk.distinct.count == DISTINCT_MAX || result == STEP_THROUGH_SIGNAL ||
            signal_frames > SIGNAL_FRAMES_MAX)
            stack.cut_short = "it is deeper than Faultline follows";
        frame_move_out(&frame, &caller);
    }
    stack.latest = stack.checkpoints.items[0];
    walk_list(&walk, arena, &stack);
    return stack;
}

struct stack stack_unwind(struct arena *arena, struct stepper *stepper, const struct registers *innermost,
                          bool is_exact)
{
    return stack_unwind_folding(arena, stepper, innermost, is_exact, STACK_FOLD_FROM);
}

bool stack_frame_at(struct stack *stack, size_t position, struct stack_frame *frame)
{
    if (position >= stack->depth)
        return false;
    struct stack_frame *at = &stack->latest;
    const struct stack_frame *checkpoint = &stack->checkpoints.items[position / CHECKPOINT_EVERY];
    if (at->position > position || at->position < checkpoint->position)
        *at = *checkpoint;
    struct registers caller = {0};
    if (at->position < position)
        frame_step(stack->stepper, at, &caller);
    while (at->position < position) {
        frame_move_out(at, &caller);
        frame_step(stack->stepper, at, &caller);
    }
    *frame = *at;
    return true;
}

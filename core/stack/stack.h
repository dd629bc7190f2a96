// A thread's stack, unwound to the bottom. Every frame can be had with its own registers.
#pragma once

#include "core/debuginfo/location.h"
#include "core/stack/step.h"

struct stack_frame {
    struct registers registers;
    uint64_t frame_address; // the caller's stack pointer; 0 if unknown
    size_t position;        // how many frames lie above it
    bool is_exact;          // about to run, rather than to be returned to
    uint64_t signal_frame;  // where the kernel saved this frame for a handler, or 0
    bool is_tail_call;      // inferred later: it shares its position with the frame that replaced it
    bool is_one_of_several; // such jumps, which have one line but may have had other values
    int64_t repeats;        // see struct frame
};

struct stack_frames VECTOR_OF(struct stack_frame);

struct stack {
    // What a report lists: of a long recursion, only the innermost frame at each address.
    struct stack_frames frames;
    size_t depth; // how many there really are
    const char *cut_short;
    uint64_t bytes_used, largest_frame;

    // Keeping every frame of a deep stack would take too much memory, so most are unwound again on request.
    struct stepper *stepper;
    struct stack_frames checkpoints;
    struct stack_frame latest;
};

// A recursion of so many frames lists each of its addresses once.
enum { STACK_FOLD_FROM = 64 };

struct stack stack_unwind_folding(struct arena *arena, struct stepper *stepper, const struct registers *innermost,
                                  bool is_exact, size_t fold_from);
struct stack stack_unwind(struct arena *arena, struct stepper *stepper, const struct registers *innermost,
                          bool is_exact);
// Going outward one frame at a time costs one step each.
MUST_CHECK bool stack_frame_at(struct stack *stack, size_t position, struct stack_frame *frame);

// An address inside the frame's instruction or call.
static inline uint64_t stack_frame_address(const struct stack_frame *frame)
{
    return frame->registers.values[REGISTER_PC] - !frame->is_exact;
}

#include "core/flow/graph/frame_pointer.h"

#include "core/flow/graph/graph.h"

enum { FRAMES_MAX = 32 };

static bool height_find(struct stepper *stepper, const struct registers *frame, bool is_exact, uint64_t *frame_pointer)
{
    SCOPED_ARENA(arena);
    uint64_t address = frame->values[REGISTER_PC] - !is_exact;
    const struct graph *graph = graph_build(arena, stepper, NULL, address);
    size_t index = graph ? graph_node_at(graph, address) : NO_NODE;
    const struct node *node = index == NO_NODE ? NULL : &graph->nodes[index];
    if (!node || !node->is_reached || !node->frame_pointer.is_known || !node->stack_pointer.is_known ||
        node->frame_pointer.unknown_change != node->stack_pointer.unknown_change)
        return false;
    *frame_pointer = frame->values[REGISTER_SP] + node->frame_pointer.offset - node->stack_pointer.offset;
    return true;
}

void frame_pointer_recover(struct stepper *stepper, struct registers *registers)
{
    struct registers frame = *registers, caller;
    uint64_t frame_pointer;
    for (int depth = 0; depth < FRAMES_MAX && !register_is_known(&frame, REGISTER_FP); depth++) {
        if (height_find(stepper, &frame, depth == 0, &frame_pointer)) {
            register_set(registers, REGISTER_FP, frame_pointer);
            return;
        }
        if (stepper_step(stepper, &frame, depth == 0, &caller) != STEP_DONE)
            return;
        frame = caller;
    }
}

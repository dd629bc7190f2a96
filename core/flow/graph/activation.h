// One physical frame of the crashed thread, with its function's graph and what has been worked out in it.
#pragma once

#include "core/flow/graph/graph.h"
#include "core/stack/examination.h"

struct activation {
    struct examination *examination;
    struct arena *arena;
    const struct graph *graph;
    size_t depth;               // among the stack's frames
    size_t node;                // the instruction that it is at, which has not finished
    bool is_in_call;            // so a callee is running
    bool passes_only_registers; // that call is known to have no argument on the stack
    bool has_memory;            // false once a tail call has given up the frame
    struct registers registers;
    uint64_t frame_address;

    bool has_sought_caller;
    struct activation *caller, *forwarder; // the first called the second, if there is one, which jumped here
    struct escapes *escapes;
    struct node_terms *terms; // for each node
    int steps_left;           // bounds all the work in it
};

// NULL if its code cannot be had.
struct activation *activation_at(struct examination *examination, size_t depth);
// A call of the function at `entry` that is not on the stack, of which no register is known.
struct activation *activation_imagined(struct examination *examination, uint64_t entry);
// The address in the stack or frame pointer, before a node.
MUST_CHECK bool activation_frame_register(const struct activation *activation, size_t node, int number,
                                          uint64_t *address);
// The function and the inlined calls that a node lies in. Empty without DWARF.
const struct places *activation_places(const struct activation *activation, size_t node);
// The place that a node has in the same function or inlined call as `place`, or NULL.
const struct place *place_in_call(const struct activation *activation, size_t node, const struct place *place);

static inline const struct instruction *activation_instruction(const struct activation *activation, size_t node)
{
    return &activation->graph->code.items[node];
}

// Whether every way to its instruction is known. It may be NULL.
static inline bool activation_is_traceable(const struct activation *activation)
{
    return activation && activation->graph->is_complete && activation->graph->nodes[activation->node].is_reached;
}

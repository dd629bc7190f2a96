// The ways through a function. Each instruction is a node, numbered as in `code`.
#pragma once

#include "core/debuginfo/places.h"
#include "core/stack/code.h"

#define NO_NODE SIZE_MAX

struct node_list VECTOR_OF(size_t);

// A stack or frame pointer: so far above where the stack pointer was after its last change of an unknown size.
struct stack_height {
    bool is_known;
    size_t unknown_change; // the root if there was none
    uint64_t offset;
};

struct node {
    struct node_list successors, predecessors; // the latter only those that are reached
    bool is_reached;
    struct stack_height stack_pointer, frame_pointer; // before the instruction
    size_t dominator;                                 // the nearest
    size_t order;                                     // higher than that of its dominators
};

struct graph {
    struct arena *arena;
    struct stepper *stepper;
    const struct image *image;
    const struct place *function; // NULL without DWARF
    struct code_ranges parts;
    struct instructions code; // of all its parts, by address
    struct node *nodes;
    size_t root; // one more node, after the instructions, which stands for the caller
    uint64_t entry;
    bool is_complete; // no way through it is missing
};

// Of the function that holds `address`, or NULL if its extent is unknown or it is too large.
// `function` is its DWARF, if that is to be used.
struct graph *graph_build(struct arena *arena, struct stepper *stepper, const struct place *function, uint64_t address);
// NO_NODE if the address lies in no instruction.
size_t graph_node_at(const struct graph *graph, uint64_t address);
// Does nothing unless an instruction starts at the address, and says whether one does.
bool graph_connect(struct graph *graph, size_t from, uint64_t address);
// Whether it is a jump to another function.
bool graph_is_tail_call(const struct graph *graph, size_t node);
// Whether it points the frame pointer at its saved value, as a prologue does. Otherwise that register is like any
// other.
bool graph_sets_frame_pointer(const struct graph *graph, size_t node);
// Whether every way to `node` passes `dominator`, or they are the same. Both must be reached.
bool graph_dominates(const struct graph *graph, size_t dominator, size_t node);
size_t graph_common_dominator(const struct graph *graph, size_t left, size_t right);

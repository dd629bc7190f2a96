#include "core/flow/graph/graph.h"

#include "core/flow/graph/dominators.h"
#include "core/flow/graph/hidden_edges.h"
#include "core/flow/graph/stack_heights.h"

#include <stdlib.h>

enum { FUNCTION_BYTES_MAX = 256 << 10, PARTS_MAX = 16, SEARCHED_EXITS_MAX = 8, COLD_PART_BYTES_MAX = 4096 };

size_t graph_node_at(const struct graph *graph, uint64_t address)
{
    const struct instruction *instruction = instructions_at(&graph->code, address);
    return instruction ? (size_t)(instruction - graph->code.items) : NO_NODE;
}

bool graph_connect(struct graph *graph, size_t from, uint64_t address)
{
    size_t to = graph_node_at(graph, address);
    if (to == NO_NODE || graph->code.items[to].address != address)
        return false;
    struct node_list *successors = &graph->nodes[from].successors;
    FOR_EACH (known, successors)
        if (*known == to)
            return true;
    VECTOR_PUSH(graph->arena, successors, to);
    return true;
}

static bool parts_hold(const struct code_ranges *parts, uint64_t address)
{
    FOR_EACH (part, parts)
        if (address >= part->start && address < part->end)
            return true;
    return false;
}

bool graph_is_tail_call(const struct graph *graph, size_t node)
{
    const struct instruction *at = &graph->code.items[node];
    uint64_t target = instruction_jump_target(at);
    if (target)
        return !parts_hold(&graph->parts, target);
    return at->operation == OPERATION_JUMP && !graph->nodes[node].successors.count;
}

static bool part_jumps_back(struct graph *graph, struct code_range part)
{
    SCOPED_ARENA(arena);
    struct instructions code = code_function_at(arena, graph->stepper, part.start);
    FOR_EACH (at, &code) {
        uint64_t target = instruction_jump_target(at);
        if (target != graph->entry && parts_hold(&graph->parts, target))
            return true;
    }
    return false;
}

// Without DWARF, a cold part shows by the jump into the middle of its function.
static void cold_parts_add(struct graph *graph)
{
    SCOPED_ARENA(arena);
    struct instructions code = code_function_at(arena, graph->stepper, graph->entry);
    struct code_ranges searched = {0};
    FOR_EACH (at, &code) {
        uint64_t target = instruction_jump_target(at);
        struct code_range part;
        if (!target || parts_hold(&graph->parts, target) || parts_hold(&searched, target) ||
            searched.count == SEARCHED_EXITS_MAX ||
            !stepper_function_range(graph->stepper, target, &part.start, &part.end))
            continue;
        VECTOR_PUSH(arena, &searched, part);
        if (part.end - part.start <= COLD_PART_BYTES_MAX && part_jumps_back(graph, part))
            VECTOR_PUSH(graph->arena, &graph->parts, part);
    }
}

static int part_compare(const void *left, const void *right)
{
    return COMPARE(((const struct code_range *)left)->start, ((const struct code_range *)right)->start);
}

static bool parts_find(struct graph *graph, uint64_t address)
{
    struct code_range own;
    if (graph->function)
        graph->parts = place_ranges(graph->arena, graph->function, graph->image->bias);
    else if (stepper_function_range(graph->stepper, address, &own.start, &own.end))
        VECTOR_PUSH(graph->arena, &graph->parts, own);
    if (!parts_hold(&graph->parts, address) || graph->parts.count > PARTS_MAX)
        return false;
    graph->entry = graph->parts.items[0].start;
    if (!graph->function)
        cold_parts_add(graph);
    VECTOR_SORT(&graph->parts, part_compare);
    uint64_t size = 0, previous_end = 0;
    FOR_EACH (part, &graph->parts) {
        if (part->start < previous_end || part->end - part->start > FUNCTION_BYTES_MAX - size)
            return false;
        size += part->end - part->start;
        previous_end = part->end;
    }
    return true;
}

static void parts_decode(struct graph *graph)
{
    FOR_EACH (part, &graph->parts) {
        size_t size = part->end - part->start;
        uint8_t *bytes = arena_alloc(graph->arena, size);
        if (space_read_constant(stepper_space(graph->stepper), graph->image, part->start, bytes, size))
            instructions_decode(graph->arena, bytes, size, part->start, &graph->code);
        graph->is_complete &= !size || instructions_at(&graph->code, part->end - 1);
    }
}

static void plain_edges_add(struct graph *graph)
{
    graph_connect(graph, graph->root, graph->entry);
    for (size_t node = 0; node < graph->root; node++) {
        const struct instruction *at = &graph->code.items[node];
        uint64_t target = instruction_jump_target(at);
        if (parts_hold(&graph->parts, target) && !graph_connect(graph, node, target))
            graph->is_complete = false;
        if (instruction_falls_through(at))
            graph_connect(graph, node, at->address + at->size);
    }
}

static void predecessors_add(struct graph *graph)
{
    for (size_t node = 0; node <= graph->root; node++) {
        if (!graph->nodes[node].is_reached)
            continue;
        FOR_EACH (next, &graph->nodes[node].successors)
            VECTOR_PUSH(graph->arena, &graph->nodes[*next].predecessors, node);
    }
}

// A jump that leaves the frame standing is no tail call, so its table has not been found.
static bool has_lost_jump(const struct graph *graph)
{
    for (size_t node = 0; node < graph->root; node++) {
        const struct stack_height *height = &graph->nodes[node].stack_pointer;
        bool is_indirect = !instruction_jump_target(&graph->code.items[node]);
        if (graph->nodes[node].is_reached && is_indirect && graph_is_tail_call(graph, node) &&
            (height->unknown_change != graph->root || height->offset))
            return true;
    }
    return false;
}

struct graph *graph_build(struct arena *arena, struct stepper *stepper, const struct place *function, uint64_t address)
{
    struct graph *graph = ARENA_NEW(arena, struct graph);
    *graph = (struct graph){.arena = arena, .stepper = stepper, .function = function, .is_complete = true};
    graph->image = space_image_at(stepper_space(stepper), address);
    if (!graph->image || !parts_find(graph, address))
        return NULL;
    parts_decode(graph);
    graph->root = graph->code.count;
    graph->nodes = arena_alloc(arena, (graph->root + 1) * sizeof *graph->nodes);
    plain_edges_add(graph);
    hidden_edges_add(graph);
    stack_heights_find(graph);
    predecessors_add(graph);
    dominators_find(graph);
    graph->is_complete &= !has_lost_jump(graph);
    return graph;
}

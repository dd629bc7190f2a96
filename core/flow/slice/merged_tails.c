#include "core/flow/slice/merged_tails.h"

#include "core/flow/slice/returns.h"

enum { BLOCK_INSTRUCTIONS_MAX = 64 };

// In the function itself, outside any inlined call.
static int node_line(const struct activation *activation, size_t node)
{
    const struct places *places = activation_places(activation, node);
    return places->count ? places->items[places->count - 1].line : 0;
}

// One way is already inside the join's line, and another jumps into the middle of that from a line of its own.
static bool join_is_inside_line(const struct activation *activation, size_t join)
{
    const struct graph *graph = activation->graph;
    bool has_own_way = false, has_foreign_way = false;
    FOR_EACH (way, &graph->nodes[join].predecessors) {
        if (*way == graph->root || graph_dominates(graph, join, *way))
            continue;
        enum operation operation = graph->code.items[*way].operation;
        // The jump itself may have been given any line.
        size_t last = operation == OPERATION_JUMP && *way ? *way - 1 : *way;
        bool is_own = node_line(activation, last) == node_line(activation, join);
        has_own_way |= is_own && operation != OPERATION_BRANCH;
        has_foreign_way |= !is_own;
    }
    return has_own_way && has_foreign_way;
}

bool node_may_be_merged(const struct activation *activation, size_t node)
{
    const struct graph *graph = activation->graph;
    size_t start = node;
    for (int i = 0; i < BLOCK_INSTRUCTIONS_MAX && graph->nodes[start].predecessors.count == 1; i++)
        start = graph->nodes[start].predecessors.items[0];
    return graph->nodes[start].predecessors.count > 1 && join_is_inside_line(activation, start) &&
           activation_is_optimised(activation, node);
}

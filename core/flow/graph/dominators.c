// By the iterative method of Cooper, Harvey and Kennedy.
#include "core/flow/graph/dominators.h"

struct visit {
    size_t node, successors_seen;
};

// Each comes after all that a depth-first search reaches from it.
static struct node_list nodes_in_postorder(struct arena *arena, const struct graph *graph)
{
    bool *is_seen = arena_alloc(arena, graph->root + 1);
    struct node_list finished = {0};
    struct VECTOR_OF(struct visit) open = {0};
    VECTOR_PUSH(arena, &open, {graph->root, 0});
    while (open.count) {
        struct visit *visit = &open.items[open.count - 1];
        const struct node_list *successors = &graph->nodes[visit->node].successors;
        if (visit->successors_seen == successors->count) {
            VECTOR_PUSH(arena, &finished, visit->node);
            open.count--;
            continue;
        }
        size_t next = successors->items[visit->successors_seen++];
        if (!is_seen[next])
            VECTOR_PUSH(arena, &open, {next, 0});
        is_seen[next] = true;
    }
    return finished;
}

size_t graph_common_dominator(const struct graph *graph, size_t left, size_t right)
{
    while (left != right) {
        if (graph->nodes[left].order > graph->nodes[right].order)
            left = graph->nodes[left].dominator;
        else
            right = graph->nodes[right].dominator;
    }
    return left;
}

bool graph_dominates(const struct graph *graph, size_t dominator, size_t node)
{
    while (graph->nodes[node].order > graph->nodes[dominator].order)
        node = graph->nodes[node].dominator;
    return node == dominator;
}

// Returns whether it changed.
static bool dominator_update(struct graph *graph, struct node *node)
{
    size_t before = node->dominator, found = NO_NODE;
    FOR_EACH (predecessor, &node->predecessors)
        if (graph->nodes[*predecessor].dominator != NO_NODE)
            found = found == NO_NODE ? *predecessor : graph_common_dominator(graph, found, *predecessor);
    node->dominator = found;
    return found != before;
}

void dominators_find(struct graph *graph)
{
    SCOPED_ARENA(arena);
    struct node_list postorder = nodes_in_postorder(arena, graph);
    for (size_t i = 0; i < postorder.count; i++) {
        graph->nodes[postorder.items[i]].order = postorder.count - i;
        graph->nodes[postorder.items[i]].dominator = NO_NODE;
    }
    graph->nodes[graph->root].dominator = graph->root;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = postorder.count; i-- > 0;)
            if (postorder.items[i] != graph->root)
                has_changed |= dominator_update(graph, &graph->nodes[postorder.items[i]]);
    }
}

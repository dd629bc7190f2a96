#include "core/observe/blame/inlined_source.h"

#include "core/debuginfo/type.h"
#include "core/flow/slice/joins.h"

enum { WAYS_MAX = 16 };

// The inlined call that holds a node and lies directly in the function or call of `outer`. NULL if there is none.
static const struct place *call_holding(struct activation *activation, size_t node, const struct place *outer)
{
    const struct place *place = place_in_call(activation, node, outer);
    return place && place != activation_places(activation, node)->items ? place - 1 : NULL;
}

// clang gives the constant of a `return` no line, and puts it outside the call.
static bool is_stray_constant(struct activation *activation, const struct term *term, const struct place *call)
{
    const struct graph *graph = activation->graph;
    if (term->sort != TERM_CONSTANT || term->node == graph->root)
        return false;
    const struct places *places = activation_places(activation, term->node);
    bool is_stray = places->count && places->items[0].is_line_guessed;
    FOR_EACH (way, &graph->nodes[term->node].predecessors)
        is_stray &= place_in_call(activation, *way, call) != NULL;
    return is_stray;
}

static size_t node_in_call_of_all(struct activation *activation, const struct alternatives *ways,
                                  const struct place *outer)
{
    const struct place *call = NULL;
    size_t inside = NO_NODE;
    for (size_t i = 0; i < ways->count && !call; i++) {
        inside = term_whole_source(activation, ways->items[i].term)->node;
        call = call_holding(activation, inside, outer);
    }
    if (!call || !call->scopes || type_sort(place_result_type(call)) != TYPE_POINTER)
        return NO_NODE;
    FOR_EACH (way, ways) {
        const struct term *source = term_whole_source(activation, way->term);
        if (!place_in_call(activation, source->node, call) && !is_stray_constant(activation, source, call))
            return NO_NODE;
    }
    return inside;
}

size_t chain_source_node(const struct chain *chain)
{
    const struct link *end = chain_end(chain), *join = end;
    struct activation *activation = end->activation;
    if (end->term->sort == TERM_CONSTANT && end > chain->links.items && end[-1].activation == activation)
        join = end - 1;
    if (!chain->is_pointer || join->term->sort != TERM_JOIN)
        return end->term->node;
    const struct places *places = activation_places(activation, end->term->node);
    if (!places->count || (end != join && !places->items[0].is_line_guessed))
        return end->term->node;
    struct alternatives ways = ways_into(activation, join->term, join->valid_at);
    const struct places *after = activation_places(activation, join->term->node);
    size_t inside = NO_NODE;
    for (size_t i = 0; i < after->count && inside == NO_NODE && ways.count <= WAYS_MAX; i++)
        inside = node_in_call_of_all(activation, &ways, &after->items[i]);
    return inside == NO_NODE ? end->term->node : inside;
}

#include "core/observe/blame/inlined_source.h"

#include "core/debuginfo/type.h"
#include "core/flow/slice/joins.h"

enum { WAYS_MAX = 8, JOINS_MAX = 3 };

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

// The line of an earlier join says nothing of where its own ways come from.
static bool is_made_in_call(const struct link *link, const struct place *call, int joins_left)
{
    struct activation *activation = link->activation;
    struct term *source = term_whole_source(activation, link->term);
    if (source->sort != TERM_JOIN)
        return place_in_call(activation, source->node, call) || is_stray_constant(activation, source, call);
    struct alternatives ways = alternatives_for(activation, source, link->valid_at, link->value, link->size);
    bool is_inside = joins_left && ways.count && ways.count <= WAYS_MAX;
    FOR_EACH (way, &ways)
        is_inside =
            is_inside && is_made_in_call(&(struct link){activation, way->term, link->value, link->size, way->valid_at},
                                         call, joins_left - 1);
    return is_inside;
}

static size_t node_in_call_of_all(const struct link *join, const struct place *outer)
{
    struct activation *activation = join->activation;
    struct alternatives ways = ways_into(activation, join->term, join->valid_at);
    const struct place *call = NULL;
    size_t inside = NO_NODE;
    for (size_t i = 0; i < ways.count && i < WAYS_MAX && !call; i++) {
        inside = term_whole_source(activation, ways.items[i].term)->node;
        call = call_holding(activation, inside, outer);
    }
    bool gives_pointer = call && call->scopes && type_sort(place_result_type(call)) == TYPE_POINTER;
    return gives_pointer && is_made_in_call(join, call, JOINS_MAX) ? inside : NO_NODE;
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
    const struct places *after = activation_places(activation, join->term->node);
    size_t inside = NO_NODE;
    for (size_t i = 0; i < after->count && inside == NO_NODE; i++)
        inside = node_in_call_of_all(join, &after->items[i]);
    return inside == NO_NODE ? end->term->node : inside;
}

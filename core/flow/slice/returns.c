#include "core/flow/slice/returns.h"

#include "core/debuginfo/variable.h"
#include "core/flow/slice/joins.h"
#include "core/flow/slice/merged_tails.h"

enum { SOURCES_MAX = 64 };

struct null_search {
    struct activation *activation;
    struct table seen;
    const struct term *constant;
    bool is_uncertain;
};

// Without optimisation, each variable has one place in memory.
bool activation_is_optimised(const struct activation *activation, size_t node)
{
    const struct places *places = activation_places(activation, node);
    if (!places->count ||
        (UNOPTIMISED_CODE_HAS_FRAME_POINTER && !activation->graph->nodes[node].frame_pointer.is_known))
        return true;
    const struct place *function = &places->items[places->count - 1];
    const struct variables *variables = place_variables(function);
    FOR_EACH (variable, variables)
        if (!variable->is_declaration && !variable->is_artificial && !variable_has_fixed_location(variable))
            return true;
    return !UNOPTIMISED_CODE_HAS_FRAME_POINTER && place_may_be_optimised(function);
}

static void source_visit(struct null_search *search, struct term *term)
{
    struct activation *activation = search->activation;
    term = term_whole_source(activation, term);
    void **mark = table_slot(activation->arena, &search->seen, (uintptr_t)term);
    if (*mark)
        return;
    *mark = term;
    bool is_members_address = term->sort == TERM_SUM && term->size == WORD_SIZE && (int64_t)term->number > 0;
    if (is_members_address || (term->sort == TERM_CONSTANT && term->number))
        return;
    if (term->sort == TERM_CONSTANT && (!search->constant || search->constant->node == term->node)) {
        search->constant = term;
    } else if ((term->sort == TERM_JOIN || term->sort == TERM_SELECT) && search->seen.count < SOURCES_MAX) {
        struct alternatives ways = alternatives_for(activation, term, activation->graph->root, 0, WORD_SIZE);
        FOR_EACH (way, &ways)
            source_visit(search, way->term);
    } else {
        search->is_uncertain = true;
    }
}

const struct place *null_return_place(struct examination *examination, uint64_t entry, bool *is_optimised)
{
    struct activation *activation = activation_imagined(examination, entry);
    if (!activation_is_traceable(activation))
        return NULL;
    const struct graph *graph = activation->graph;
    struct null_search search = {.activation = activation};
    for (size_t node = 0; node < graph->root && !search.is_uncertain; node++) {
        if (!graph->nodes[node].is_reached)
            continue;
        search.is_uncertain = graph_is_tail_call(graph, node);
        struct term *result = graph->code.items[node].operation == OPERATION_RETURN
                                  ? term_before(activation, node, cell_of_register(REGISTER_RESULT))
                                  : NULL;
        if (result && term_may_be(activation, result, node, 0))
            source_visit(&search, result);
    }
    if (search.is_uncertain || !search.constant || search.constant->node == graph->root)
        return NULL;
    const struct places *places = activation_places(activation, search.constant->node);
    *is_optimised = activation_is_optimised(activation, search.constant->node);
    bool is_placed = places->count == 1 && !places->items[0].is_line_guessed;
    return is_placed && !node_may_be_merged(activation, search.constant->node) ? places->items : NULL;
}

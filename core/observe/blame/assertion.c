#include "core/observe/blame/assertion.h"

#include "core/flow/slice/joins.h"
#include "core/observe/blame/word.h"

enum { STRETCH_MAX = 32 };

// The comparison of the one branch that leads to the call. With `a && b`, several do.
static struct guards deciding_guards(struct activation *activation)
{
    const struct graph *graph = activation->graph;
    size_t node = activation->node;
    for (int i = 0; i < STRETCH_MAX && graph->nodes[node].predecessors.count == 1; i++) {
        size_t before = graph->nodes[node].dominator;
        if (before == graph->root)
            break;
        if (activation_instruction(activation, before)->operation == OPERATION_BRANCH)
            return guards_before(activation, node, before);
        node = before;
    }
    return (struct guards){0};
}

static bool is_constant(struct activation *activation, struct term *term)
{
    return term_source(activation, term).term->sort == TERM_CONSTANT;
}

void examine_assertion(struct examination *examination)
{
    struct report *report = examination->report;
    if (report->kind != KIND_ASSERTION || !report->seen.calls.is_callee_assert || report->culprit_index < 0)
        return;
    const struct frame_statement *culprit = frame_statement_open(examination, report->culprit_index);
    struct activation *activation = culprit ? culprit->site.activation : NULL;
    struct guards guards = activation ? deciding_guards(activation) : (struct guards){0};
    if (guards.count != 1 ||
        is_constant(activation, guards.items->left) == is_constant(activation, guards.items->right))
        return;
    const struct guard *guard = guards.items;
    bool is_left_constant = is_constant(activation, guard->left);
    struct term *tested = is_left_constant ? guard->right : guard->left;
    struct term *known = guard->condition != CONDITION_EQUAL ? tested : is_left_constant ? guard->left : guard->right;
    uint64_t value;
    if (!term_present_value(activation, known, guard->size, &value))
        return;
    struct chain chain = chain_follow(activation, tested, value, guard->size, false);
    if (!chain.links.count || chain.is_cut || chain_end(&chain)->term->sort != TERM_LOAD)
        return;
    word_from_load(examination, &chain, load_name(culprit, &chain));
    examination->word.is_number = true;
}

#include "core/observe/blame/assertion.h"

#include "core/flow/slice/joins.h"
#include "core/observe/blame/word.h"

#include <limits.h>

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

// The values of the left side for which the condition holds, from the first to the last, counting round.
static void failing_values_set(struct watched_word *word, enum condition condition, uint64_t right)
{
    unsigned size = (unsigned)word->size;
    uint64_t least = UINT64_C(1) << (size * CHAR_BIT - 1), greatest = least - 1;
    const struct {
        uint64_t first, last;
    } ranges[] = {
        [CONDITION_UNEQUAL] = {right + 1, right - 1},
        [CONDITION_LESS] = {least, right - 1},
        [CONDITION_LESS_OR_EQUAL] = {least, right},
        [CONDITION_GREATER] = {right + 1, greatest},
        [CONDITION_GREATER_OR_EQUAL] = {right, greatest},
        [CONDITION_BELOW] = {0, right - 1},
        [CONDITION_BELOW_OR_EQUAL] = {0, right},
        [CONDITION_ABOVE] = {right + 1, UINT64_MAX},
        [CONDITION_ABOVE_OR_EQUAL] = {right, UINT64_MAX},
        [CONDITION_NEGATIVE] = {right + least, right - 1},
        [CONDITION_NOT_NEGATIVE] = {right, right + greatest},
    };
    word->failing_first = number_truncate(ranges[condition].first, size);
    word->failing_more = number_truncate(ranges[condition].last - ranges[condition].first, size);
}

bool word_fails_assertion(const struct watched_word *word, uint64_t value)
{
    return word->failing_more &&
           number_truncate(value - word->failing_first, (unsigned)word->size) <= word->failing_more;
}

// The call's arguments have taken the registers. Until a run has located the word, any failing value stands for it.
static uint64_t lost_value(struct examination *examination, const struct watched_word *failing)
{
    uint64_t value = 0;
    bool is_read = target_read(examination->target, examination->located_word, &value, (size_t)failing->size);
    return is_read && word_fails_assertion(failing, value) ? value : failing->failing_first;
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
    uint64_t value, bound;
    struct watched_word failing = {.size = (int)guard->size};
    if (!is_left_constant && term_present_value(activation, guard->right, guard->size, &bound))
        failing_values_set(&failing, guard->condition, bound);
    bool is_value_known = term_present_value(activation, known, guard->size, &value);
    if (!is_value_known && !failing.failing_more)
        return;
    if (!is_value_known)
        value = lost_value(examination, &failing);
    struct chain chain = chain_follow(activation, tested, value, guard->size, false);
    if (!chain.links.count || chain.is_cut || chain_end(&chain)->term->sort != TERM_LOAD)
        return;
    word_from_load(examination, &chain, load_name(culprit, &chain));
    struct watched_word *word = &examination->word;
    word->is_number = true;
    if (word->size == failing.size && word->value == value) { // it was compared as it was loaded
        word->failing_first = failing.failing_first;
        word->failing_more = failing.failing_more;
    } else if (!is_value_known) {
        *word = (struct watched_word){0};
    }
}

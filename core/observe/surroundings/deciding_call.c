#include "core/observe/surroundings/deciding_call.h"

#include "core/base/text.h"
#include "core/flow/slice/lift.h"

enum { DISTANCE_MAX = 64, COPIES_MAX = 8 };

static size_t last_test(const struct graph *graph, size_t node)
{
    bool has_branched = false;
    for (int i = 0; i < DISTANCE_MAX && (node = graph->nodes[node].dominator) != graph->root; i++) {
        const struct instruction *at = &graph->code.items[node];
        has_branched |= at->operation == OPERATION_BRANCH;
        bool tests_itself = at->operation == OPERATION_BRANCH && at->operands[1].type == OPERAND_REGISTER;
        if (tests_itself || (has_branched && (at->operation == OPERATION_COMPARE || at->operation == OPERATION_TEST)))
            return node;
    }
    return NO_NODE;
}

size_t deciding_call(struct activation *activation, const char *functions)
{
    size_t test = activation_is_traceable(activation) ? last_test(activation->graph, activation->node) : NO_NODE;
    if (test == NO_NODE)
        return NO_NODE;
    const struct instruction *at = activation_instruction(activation, test);
    struct term *tested = operand_lift(activation, test, &at->operands[at->operation == OPERATION_BRANCH]);
    for (int i = 0; i < COPIES_MAX && tested && tested->sort != TERM_RESULT; i++)
        tested = tested->sort == TERM_COPY ? tested->parts[0] : term_stored(activation, tested);
    bool is_wanted =
        tested && tested->sort == TERM_RESULT && text_among(callee_at(activation, tested->node)->symbol, functions);
    return is_wanted ? tested->node : NO_NODE;
}

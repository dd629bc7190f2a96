#include "core/observe/blame/merged_call.h"

#include "core/base/buffer.h"
#include "core/flow/name/site.h"
#include "core/flow/slice/returns.h"
#include "core/flow/slice/term.h"

#include <signal.h>
#include <stdlib.h>

enum { STRETCH_MAX = 16, LINES_SHOWN = 6 };

struct lines VECTOR_OF(int);

size_t join_before_call(const struct activation *activation)
{
    const struct graph *graph = activation->graph;
    size_t node = activation->node;
    for (int i = 0; i < STRETCH_MAX && graph->nodes[node].predecessors.count == 1; i++) {
        node = graph->nodes[node].dominator;
        if (node == graph->root || graph->code.items[node].operation == OPERATION_BRANCH)
            return NO_NODE;
    }
    return graph->nodes[node].predecessors.count > 1 ? node : NO_NODE;
}

static int line_compare(const void *left, const void *right)
{
    return COMPARE(*(const int *)left, *(const int *)right);
}

// Those of the real function, since the ways may come from several inlined calls.
static struct lines way_lines(const struct activation *activation, size_t join)
{
    const struct graph *graph = activation->graph;
    struct lines all = {0}, lines = {0};
    FOR_EACH (way, &graph->nodes[join].predecessors) {
        // The call before it never returned either.
        if (*way == graph->root || graph->code.items[*way].operation == OPERATION_CALL)
            continue;
        const struct places *places = activation_places(activation, *way);
        if (places->count && !places->items[0].is_line_guessed)
            VECTOR_PUSH(activation->arena, &all, places->items[places->count - 1].line);
    }
    VECTOR_SORT(&all, line_compare);
    FOR_EACH (line, &all)
        if (line == all.items || line[-1] != *line)
            VECTOR_PUSH(activation->arena, &lines, *line);
    return lines;
}

// `if (a ||` on one line and `b)` on the next lead to one call too, which then lies below them.
static bool may_be_one_condition(const struct lines *lines, int call_line)
{
    int first = lines->items[0], last = lines->items[lines->count - 1];
    return (size_t)(last - first) < lines->count && last < call_line;
}

void examine_merged_call(struct examination *examination)
{
    struct report *report = examination->report;
    struct site site;
    if (report->seen.signal.number != SIGABRT || (report->kind != KIND_ABORT && report->kind != KIND_ASSERTION) ||
        !site_open(examination, report->culprit_index, &site) || !activation_is_traceable(site.activation) ||
        !site.activation->is_in_call || !site.activation->graph->function)
        return;
    size_t join = join_before_call(site.activation);
    struct lines lines = join == NO_NODE ? (struct lines){0} : way_lines(site.activation, join);
    if (lines.count < 2 || !activation_is_optimised(site.activation, site.activation->node))
        return;
    // assert is given its line, so its calls are alike only if the ways have set that.
    bool has_own_line =
        report->seen.calls.is_callee_assert &&
        cell_writer(site.activation, site.activation->node, cell_of_register(REGISTER_FIRST_ARGUMENT)) != NO_NODE;
    if (has_own_line || (!site.frame->inlined && may_be_one_condition(&lines, site.frame->line)))
        return;
    struct buffer list = buffer_in(report->arena);
    for (size_t i = 0; i < lines.count && i < LINES_SHOWN; i++)
        buffer_printf(&list, "%s%d", !i ? "" : i + 1 == lines.count ? " and " : ", ", lines.items[i]);
    report_note(report,
                "In %s, lines %s%s lead to this one call. The optimiser may have merged several, so the line shown may "
                "be that of another.",
                site.activation->graph->function->function, list.text, lines.count > LINES_SHOWN ? " and more" : "");
}

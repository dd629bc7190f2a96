#include "core/observe/blame/frame_statement.h"

#include "core/base/text.h"

#include <string.h>

struct source_file *frame_source(struct examination *examination, const struct frame *frame, int line)
{
    struct report *report = examination->report;
    // Any other line may spell out a value.
    bool is_culprits = frame == report->culprit && line == frame->line;
    return report->hides_source || (report->hides_values && !is_culprits) ? NULL : source_of(report, frame);
}

struct tokens frame_tokens(struct examination *examination, const struct frame *frame, int line)
{
    return source_statement(frame->generated_file ? NULL : frame_source(examination, frame, line), line);
}

struct frame_statement *frame_statement_open(struct examination *examination, int index)
{
    struct frame_statement *opened = ARENA_NEW(examination->arena, struct frame_statement);
    const struct site *site = &opened->site;
    if (!site_open(examination, index, &opened->site) || !activation_is_traceable(site->activation) ||
        !site->activation->graph->function)
        return NULL;
    opened->scope = scope_open(site->activation, site->place, site->activation->node);
    opened->statement = (struct statement){&opened->scope, frame_tokens(examination, site->frame, site->frame->line),
                                           site->frame->line, site->frame->column, site};
    return opened;
}

void name_report(const struct frame_statement *culprit, const struct name *name)
{
    struct report *report = culprit->site.examination->report;
    bool is_script_syntax = name->text && culprit->site.frame->syntax;
    report->expression = report->seen.value.name =
        is_script_syntax ? text_replace(report->arena, name->text, "->", ".") : name->text;
    if (!name->is_spelled || !report->source)
        return;
    const struct token *first = &culprit->statement.tokens.items[name->range.start];
    const struct token *last = &culprit->statement.tokens.items[name->range.end - 1];
    if (first->line != report->culprit->line || last->line != first->line)
        return;
    report->source->mark_column = first->column;
    report->source->mark_length = last->column + (int)strlen(last->text) - first->column;
}

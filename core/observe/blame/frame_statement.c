#include "core/observe/blame/frame_statement.h"

struct excerpt *frame_excerpt(struct examination *examination, struct source_cache *sources, const struct frame *frame,
                              int line, int context)
{
    const struct report *report = examination->report;
    // Any other line may spell out a value.
    bool is_culprits = frame == report->culprit && line == frame->line;
    if (report->evidence.hides_source || (report->evidence.hides_values && !is_culprits))
        return NULL;
    struct frame at_line = *frame;
    at_line.line = line;
    return excerpt_cached(examination->arena, sources, &at_line, context);
}

struct tokens frame_tokens(struct examination *examination, struct source_cache *sources, const struct frame *frame,
                           int line)
{
    if (frame->generated_file)
        return (struct tokens){0};
    return statement_tokens(examination->arena,
                            frame_excerpt(examination, sources, frame, line, STATEMENT_LINES_AROUND), line);
}

struct frame_statement *frame_statement_open(struct examination *examination, struct source_cache *sources, int index)
{
    struct frame_statement *opened = ARENA_NEW(examination->arena, struct frame_statement);
    const struct site *site = &opened->site;
    if (!site_open(examination, index, &opened->site) || !activation_is_traceable(site->activation) ||
        !site->activation->graph->function)
        return NULL;
    opened->scope = scope_open(site->activation, site->place, site->activation->node);
    opened->statement =
        (struct statement){&opened->scope, frame_tokens(examination, sources, site->frame, site->frame->line),
                           site->frame->line, site->frame->column, site};
    return opened;
}

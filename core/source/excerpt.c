#include "core/source/excerpt.h"

#include "core/base/path.h"
#include "core/base/text.h"
#include "core/report/interpreter.h"
#include "core/source/underline.h"

#include <string.h>

enum { LINE_BYTES_MAX = 4096, CONTEXT_MAX = 100, FUNCTION_LINES_MAX = 5000 };

static struct underline native_underline(const struct report *report, struct source_file *file,
                                         const struct frame *frame)
{
    const struct frames *frames = report_frames(report);
    size_t index = 0;
    while (index < frames->count && frame != &frames->items[index])
        index++;
    bool is_innermost = !index && !frame->depth && !report->seen.error.where;
    struct tokens tokens = source_tokens(file, frame->line);
    return underline_find(&tokens, (struct underlined){.column = frame->column,
                                                       .is_call = !is_innermost,
                                                       .callee = frames_callee(frames, index),
                                                       .is_write = report->seen.fault.access == ACCESS_WRITE});
}

static struct excerpt *excerpt_take(const struct report *report, struct source_file *file, const struct frame *frame,
                                    int context)
{
    if (!source_line(file, frame->line))
        return NULL;
    context = context < CONTEXT_MAX ? context : CONTEXT_MAX;
    struct excerpt *excerpt = ARENA_NEW(report->arena, struct excerpt);
    excerpt->first_line = frame->line > context ? frame->line - context : 1;
    const char *line;
    for (int number = excerpt->first_line; number - context <= frame->line && (line = source_line(file, number));
         number++) {
        size_t length = strlen(line) - text_ends(line, "\r");
        VECTOR_PUSH(report->arena, &excerpt->lines,
                    arena_strndup(report->arena, line, length < LINE_BYTES_MAX ? length : LINE_BYTES_MAX));
    }
    const struct interpreter *syntax = frame_syntax(frame);
    struct underline underline =
        syntax ? syntax->underline(frame, excerpt_line(excerpt, frame->line)) : native_underline(report, file, frame);
    excerpt->mark_column = underline.column;
    excerpt->mark_length = underline.length;
    excerpt->is_stale = source_is_stale(file, frame);
    return excerpt;
}

// Back to the brace that closes the function before, or to a script's heading. Fingerprints depend on exactly these.
static struct strings lines_before(struct arena *arena, struct source_file *file, const struct frame *frame)
{
    const struct interpreter *syntax = frame_syntax(frame);
    int first = frame->line > 1 ? frame->line - 1 : 1;
    for (; first > 1 && first > frame->line - FUNCTION_LINES_MAX; first--)
        if (syntax ? syntax->is_heading(source_line(file, first)) : *source_line(file, first) == '}')
            break;
    struct strings lines = {0};
    while (first < frame->line)
        VECTOR_PUSH(arena, &lines, source_line(file, first++));
    return lines;
}

struct excerpt *excerpt_read(struct report *report, const struct frame *frame, int context)
{
    if (!frame->file || frame->line <= 0 || (frame_is_script(frame) && *frame->file == '<' && !frame->logged))
        return NULL;
    struct error error;
    struct source_file *file = source_open(report, frame, &error);
    const char *present = source_line(file, frame->line);
    if (frame->logged && (!present || !text_equal(text_trim(report->arena, present), frame->logged->lines.items[0])))
        return arena_copy(report->arena, frame->logged, sizeof *frame->logged);
    if (!file) {
        report_note(report, "No source is shown (%s). If it was built elsewhere, map that folder under [paths].",
                    error.message);
        return NULL;
    }
    const char *shown = path_relative(report->process.start_directory, frame->file);
    struct excerpt *excerpt = excerpt_take(report, file, frame, context);
    if (!excerpt) {
        report_note(report, "%s has no line %d, so it may have changed since the build.", shown, frame->line);
        return NULL;
    }
    excerpt->before = lines_before(report->arena, file, frame);
    if (excerpt->is_stale && frame_is_script(frame))
        report_note(report, "%s has changed since it was loaded, so the source shown may not be what ran.", shown);
    else if (excerpt->is_stale)
        report_note(report, "%s is newer than %s, so the source shown may not be what ran.", shown,
                    path_name(frame->module));
    return excerpt;
}

struct excerpt *excerpt_if_fresh(struct report *report, const struct frame *frame, int context)
{
    return excerpt_take(report, source_of(report, frame), frame, context);
}

#include "core/source/excerpt.h"

#include "core/attribute/attribute.h"
#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/table.h"
#include "core/base/text.h"
#include "core/runtime/python/source.h"

#include <string.h>
#include <sys/stat.h>

enum { SOURCE_FILE_MAX = 256 << 20, LINE_BYTES_MAX = 4096, CONTEXT_MAX = 100, FUNCTION_LINES_MAX = 5000 };

struct source_text {
    struct arena *arena;
    const char *end;
    struct strings line_starts; // as far as they have been needed
    int64_t written_ns;         // 0 if unknown
};

static struct source_text *source_load(struct arena *arena, const struct frame *frame, struct error *error)
{
    struct buffer text = buffer_in(arena);
    if (!file_read(frame->file, SOURCE_FILE_MAX, &text, error)) {
        if (!frame->embedded_source)
            return NULL;
        buffer_add(&text, frame->embedded_source);
    }
    struct source_text *source = ARENA_NEW(arena, struct source_text);
    source->arena = arena;
    source->end = text.text + text.length;
    VECTOR_PUSH(arena, &source->line_starts, text.text + byte_order_mark_size(text.text));
    struct stat file;
    if (stat(frame->file, &file) == 0)
        source->written_ns = file.st_mtim.tv_sec * NS_PER_SECOND + file.st_mtim.tv_nsec;
    return source;
}

static const char *line_end(const struct source_text *source, const char *start)
{
    const char *newline = memchr(start, '\n', (size_t)(source->end - start));
    return newline ? newline : source->end;
}

// NULL past the last line.
static const char *line_start(struct source_text *source, int number)
{
    struct strings *starts = &source->line_starts;
    while (starts->count < (size_t)number && starts->items[starts->count - 1] < source->end) {
        const char *end = line_end(source, starts->items[starts->count - 1]);
        VECTOR_PUSH(source->arena, starts, end + (end < source->end));
    }
    return (size_t)number <= starts->count && starts->items[number - 1] < source->end ? starts->items[number - 1]
                                                                                      : NULL;
}

// NULL past the last line.
static const char *line_text(struct source_text *source, int number)
{
    const char *start = number > 0 ? line_start(source, number) : NULL;
    return start ? arena_strndup(source->arena, start, (size_t)(line_end(source, start) - start)) : NULL;
}

static bool is_stale(struct source_text *source, const struct frame *frame)
{
    if (frame_is_python(frame))
        return !python_heading_fits(frame, line_text(source, frame->function_line));
    return frame->built_ns && source->written_ns > frame->built_ns;
}

static struct excerpt *excerpt_take(struct arena *arena, struct source_text *source, const struct frame *frame,
                                    int context)
{
    if (!line_start(source, frame->line))
        return NULL;
    context = context < CONTEXT_MAX ? context : CONTEXT_MAX;
    struct excerpt *excerpt = ARENA_NEW(arena, struct excerpt);
    excerpt->first_line = frame->line > context ? frame->line - context : 1;
    for (int number = excerpt->first_line; number - context <= frame->line && line_start(source, number); number++) {
        const char *start = line_start(source, number), *end = line_end(source, start);
        size_t length = (size_t)(end - start) - (end > start && end[-1] == '\r');
        VECTOR_PUSH(arena, &excerpt->lines,
                    arena_strndup(arena, start, length < LINE_BYTES_MAX ? length : LINE_BYTES_MAX));
    }
    const char *line = excerpt_line(excerpt, frame->line);
    bool is_like_python = frame_is_python(frame) || frame->is_cython;
    struct underline underline = is_like_python ? python_underline(frame, line) : underline_at(line, frame->column);
    excerpt->mark_column = underline.column;
    excerpt->mark_length = underline.length;
    excerpt->is_stale = is_stale(source, frame);
    return excerpt;
}

static bool starts_function(struct source_text *source, const struct frame *frame, int number)
{
    const char *start = line_start(source, number);
    if (!frame_is_python(frame) && !frame->is_cython)
        return *start == '}';
    start += strspn(start, " \t");
    return text_starts(start, "def ") || text_starts(start, "async def ") || text_starts(start, "cpdef ");
}

// Back to the brace that closes the function before, or to a `def`. Fingerprints depend on exactly these lines.
static struct strings lines_before(struct arena *arena, struct source_text *source, const struct frame *frame)
{
    int line = frame->line, first = line > 1 ? line - 1 : 1;
    while (first > 1 && first > line - FUNCTION_LINES_MAX && !starts_function(source, frame, first))
        first--;
    const char *start = line_start(source, first);
    struct strings lines =
        strings_split(arena, arena_strndup(arena, start, (size_t)(line_start(source, line) - start)), '\n');
    lines.count--;
    return lines;
}

static struct excerpt *logged_excerpt(struct arena *arena, const struct frame *frame)
{
    struct excerpt *excerpt = arena_copy(arena, frame->logged, sizeof *excerpt);
    struct underline underline = python_underline(frame, excerpt->lines.items[0]);
    excerpt->mark_column = underline.column;
    excerpt->mark_length = underline.length;
    return excerpt;
}

struct excerpt *excerpt_read(struct report *report, const struct frame *frame, int context)
{
    if (!frame->file || frame->line <= 0 || (frame_is_python(frame) && *frame->file == '<' && !frame->logged))
        return NULL;
    SCOPED_ARENA(scratch);
    struct error error;
    struct source_text *source = source_load(scratch, frame, &error);
    const char *present = source && frame->logged ? line_text(source, frame->line) : NULL;
    if (frame->logged && (!present || !text_equal(text_trim(scratch, present), frame->logged->lines.items[0])))
        return logged_excerpt(report->arena, frame);
    if (!source) {
        report_note(report, "No source is shown (%s). If it was built elsewhere, map that folder under [paths].",
                    error.message);
        return NULL;
    }
    const char *shown = path_relative(report->process.start_directory, frame->file);
    struct excerpt *excerpt = excerpt_take(report->arena, source, frame, context);
    if (!excerpt) {
        report_note(report, "%s has no line %d, so it may have changed since the build.", shown, frame->line);
        return NULL;
    }
    excerpt->before = lines_before(report->arena, source, frame);
    if (excerpt->is_stale && frame_is_python(frame))
        report_note(report, "%s has changed since it was loaded, so the source shown may not be what ran.", shown);
    else if (excerpt->is_stale)
        report_note(report, "%s is newer than %s, so the source shown may not be what ran.", shown,
                    path_name(frame->module));
    return excerpt;
}

struct excerpt *excerpt_cached(struct arena *arena, struct source_cache *cache, const struct frame *frame, int context)
{
    static struct source_text unreadable;
    if (!frame->file || frame->line <= 0)
        return NULL;
    void **slot = table_text_slot(cache->arena, &cache->files, frame->file);
    if (!*slot)
        *slot = source_load(cache->arena, frame, &(struct error){0});
    if (!*slot)
        *slot = &unreadable;
    return *slot != &unreadable && !is_stale(*slot, frame) ? excerpt_take(arena, *slot, frame, context) : NULL;
}

void analyze_frame_sources(struct report *report, const struct settings *settings)
{
    if (report->evidence.hides_source || report->evidence.hides_values) // a caller's line may spell out its arguments
        return;
    SCOPED_ARENA(scratch);
    struct source_cache sources = {.arena = scratch};
    int count = 0;
    FOR_EACH (frame, &report_thread(report)->frames) {
        bool is_wanted = frame->user && count++ < DETAILED_FRAMES_MAX;
        if (frame == report->culprit)
            frame->source = report->source;
        else if (is_wanted)
            frame->source = excerpt_cached(report->arena, &sources, frame, settings->context);
    }
}

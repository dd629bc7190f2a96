#include "core/analyze/excerpt.h"

#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"

#include <string.h>
#include <sys/stat.h>

enum { SOURCE_FILE_MAX = 256 << 20, LINE_BYTES_MAX = 4096, CONTEXT_MAX = 100, FUNCTION_LINES_MAX = 5000 };

static const char *brackets_skip(const char *at)
{
    int depth = 0;
    do {
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        at++;
    } while (*at && depth > 0);
    return at;
}

// Compilers point into an expression: at a name, at the operator of an access, or at a call's parenthesis.
static void mark_around(struct arena *arena, struct excerpt *excerpt, const char *line, int column)
{
    const char *start = line + strspn(line, " \t"), *end;
    bool has_column = column > 0 && (size_t)column <= strlen(line);
    if (has_column)
        start = line + column - 1;
    bool is_in_chain = has_column && (is_identifier_byte(*start) || strchr("([.", *start) || text_starts(start, "->"));
    while (is_in_chain && start > line &&
           (is_identifier_byte(start[-1]) || start[-1] == '.' ||
            (start > line + 1 && (text_starts(start - 2, "->") || text_starts(start - 2, "::")))))
        start -= is_identifier_byte(start[-1]) || start[-1] == '.' ? 1 : 2;
    for (end = start + (has_column && *start == '*' && is_identifier_byte(start[1])); has_column && *end;) {
        if (text_starts(end, "->") || text_starts(end, "::"))
            end += 2;
        else if (*end == '(' || *end == '[')
            end = brackets_skip(end);
        else if (is_identifier_byte(*end) || *end == '.')
            end++;
        else
            break;
    }
    const char *word = arena_strndup(arena, start, (size_t)(end - start));
    if (!has_column || text_among(word, "return throw delete"))
        end = strchr(start, ';') ? strchr(start, ';') : start + strlen(start);
    else if (end == start)
        end += 1 + strspn(start + 1, "=+-<>&|");
    excerpt->mark_column = (int)(start - line) + 1;
    excerpt->mark_length = (int)(end - start);
}

static bool is_newer_than_module(const struct frame *frame)
{
    struct stat source;
    return frame->built_ns && stat(frame->file, &source) == 0 &&
           source.st_mtim.tv_sec * 1000000000 + source.st_mtim.tv_nsec > frame->built_ns;
}

static void lines_take(struct arena *arena, struct excerpt *excerpt, const char *text, const char *end, int line,
                       int context)
{
    excerpt->first_line = line > context ? line - context : 1;
    const char *function_start = text;
    for (int number = 1; text < end && number <= line + context; number++) {
        const char *next = memchr(text, '\n', (size_t)(end - text));
        next = next ? next : end;
        size_t length = (size_t)(next - text) - (next > text && next[-1] == '\r');
        if (number >= excerpt->first_line)
            VECTOR_PUSH(arena, &excerpt->lines,
                        arena_strndup(arena, text, length < LINE_BYTES_MAX ? length : LINE_BYTES_MAX));
        if (number == line)
            excerpt->before =
                strings_split(arena, arena_strndup(arena, function_start, (size_t)(text - function_start)), '\n');
        if (*text == '}' || number == line - FUNCTION_LINES_MAX)
            function_start = text;
        text = next + (next < end);
    }
    excerpt->before.count -= excerpt->before.count > 0;
}

struct excerpt *excerpt_read(struct report *report, const struct frame *frame, int context)
{
    if (!frame->file || frame->line <= 0)
        return NULL;
    SCOPED_ARENA(scratch);
    struct buffer text = buffer_in(scratch);
    struct error error;
    const char *shown = path_relative(report->process.start_directory, frame->file);
    if (!file_read(frame->file, SOURCE_FILE_MAX, &text, &error)) {
        if (!frame->embedded_source) {
            report_note(report, "No source is shown (%s). If it was built elsewhere, map that folder under [paths].",
                        error.message);
            return NULL;
        }
        buffer_add(&text, frame->embedded_source);
    }
    struct excerpt *excerpt = ARENA_NEW(report->arena, struct excerpt);
    const char *start = text_starts(text.text, "\xef\xbb\xbf") ? text.text + 3 : text.text;
    lines_take(report->arena, excerpt, start, text.text + text.length, frame->line,
               context < CONTEXT_MAX ? context : CONTEXT_MAX);
    size_t index = (size_t)(frame->line - excerpt->first_line);
    if (index >= excerpt->lines.count) {
        report_note(report, "%s has no line %d, so it has changed since the build.", shown, frame->line);
        return NULL;
    }
    mark_around(scratch, excerpt, excerpt->lines.items[index], frame->column);
    excerpt->is_stale = is_newer_than_module(frame);
    if (excerpt->is_stale)
        report_note(report, "%s is newer than %s, so the source shown may not be what ran.", shown,
                    path_name(frame->module));
    return excerpt;
}

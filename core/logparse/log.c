#include "core/logparse/log.h"

#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { TRACE_BYTES_MAX = 4 << 20 };

struct log_parser {
    struct arena *arena;
    bool keeps_reports;
    log_listener *listener;
    void *argument;
    const struct dialect *dialect; // of the trace in progress
    struct trace trace;
    int unrelated_lines;
    size_t trace_bytes;
    char program[PATH_MAX], line[LOG_LINE_MAX + 1];
};

static const struct dialect *const dialects[] = {&sanitizer_dialect, &ubsan_dialect, &valgrind_dialect, &gdb_dialect,
                                                 &kernel_dialect,    &bare_dialect,  &backtrace_dialect};

static void arena_release(void *arena)
{
    arena_destroy(arena);
}

static void parser_release(void *argument)
{
    struct log_parser *parser = argument;
    if (parser->dialect)
        arena_destroy(parser->trace.arena);
}

struct log_parser *log_parser_create(struct arena *arena, bool keeps_reports, log_listener *listener, void *argument)
{
    struct log_parser *parser = ARENA_NEW(arena, struct log_parser);
    parser->arena = arena;
    parser->keeps_reports = keeps_reports;
    parser->listener = listener;
    parser->argument = argument;
    arena_defer(arena, parser_release, parser);
    return parser;
}

bool log_parser_is_idle(const struct log_parser *parser)
{
    return !parser->dialect;
}

static void trace_end(struct log_parser *parser, bool includes_line)
{
    if (!parser->dialect)
        return;
    parser->dialect = NULL;
    if (report_frames(parser->trace.report)->count)
        parser->listener(parser->trace.report, includes_line, parser->argument);
    if (parser->keeps_reports)
        arena_defer(parser->arena, arena_release, parser->trace.arena);
    else
        arena_destroy(parser->trace.arena);
}

void log_parser_flush(struct log_parser *parser)
{
    trace_end(parser, true);
}

// Drops colour codes, and the line ending with any space before it.
static void line_clean(char *clean, const char *line, size_t size)
{
    char *end = clean;
    for (size_t i = 0; i < size && i < LOG_LINE_MAX; i++) {
        if (line[i] == '\033' && i + 1 < size && line[i + 1] == '[')
            for (i += 2; i < size && line[i] >= ' ' && line[i] < '@';)
                i++;
        else if (line[i])
            *end++ = line[i];
    }
    while (end > clean && strchr(" \t\r\n", end[-1]))
        end--;
    *end = '\0';
}

static bool has_cue(const char *line, const char *cues)
{
    for (size_t size; *cues; cues += size + (cues[size] == '|'))
        if (memmem(line, strlen(line), cues, size = strcspn(cues, "|")))
            return true;
    return false;
}

static bool trace_begin(struct log_parser *parser, const char *line)
{
    const char *command = strstr(line, "== Command: ");
    if (command) // valgrind says this once, long before a trace
        snprintf(parser->program, sizeof parser->program, "%.*s", (int)strcspn(command + strlen("== Command: "), " "),
                 command + strlen("== Command: "));
    for (size_t i = 0; i < COUNT_OF(dialects); i++) {
        if (!has_cue(line, dialects[i]->cue))
            continue;
        struct trace trace = {.arena = arena_create(), .program = *parser->program ? parser->program : NULL};
        trace.report = report_create(trace.arena);
        trace.stack = &report_thread(trace.report)->frames;
        enum line_fit fit = dialects[i]->begin(&trace, line);
        if (fit == LINE_UNRELATED) {
            arena_destroy(trace.arena);
            continue;
        }
        trace_end(parser, false);
        parser->dialect = dialects[i];
        parser->trace = trace;
        parser->unrelated_lines = 0;
        parser->trace_bytes = 0;
        if (fit == LINE_LAST)
            trace_end(parser, true);
        return true;
    }
    return false;
}

void log_parser_feed(struct log_parser *parser, const char *line, size_t size)
{
    line_clean(parser->line, line, size);
    enum line_fit fit = parser->dialect ? parser->dialect->next(&parser->trace, parser->line) : LINE_UNRELATED;
    if (fit == LINE_UNRELATED && (trace_begin(parser, parser->line) || !parser->dialect))
        return;
    parser->unrelated_lines = fit == LINE_UNRELATED ? parser->unrelated_lines + 1 : 0;
    parser->trace_bytes += strlen(parser->line) + 1;
    if (fit == LINE_LAST || parser->unrelated_lines >= parser->dialect->patience ||
        parser->trace_bytes > TRACE_BYTES_MAX)
        trace_end(parser, true);
}

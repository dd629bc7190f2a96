// Gives each line to the trace of the process that wrote it, or has it start one.
#include "core/logparse/log.h"

#include "core/base/text.h"
#include "core/logparse/dialect.h"
#include "core/logparse/speaker.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { TRACE_BYTES_MAX = 4 << 20, ALL_TRACES_BYTES_MAX = 16 << 20, OPEN_TRACES_MAX = 256, OTHERS_LINES_MAX = 10000 };

struct open_trace {
    const struct dialect *dialect;
    struct trace trace;
    struct speaker speaker; // its text is the first line's
    int unrelated_lines, others_lines;
    size_t bytes;
};

struct log_parser {
    struct arena *arena;
    bool keeps_reports;
    log_listener *listener;
    void *argument;
    struct open_trace *open[OPEN_TRACES_MAX]; // from the oldest; each lies in its trace's arena
    size_t open_count, open_bytes;
    const struct dialect *program_dialect; // the one that named `program`
    char program[PATH_MAX], lines[2][LOG_LINE_MAX + 1];
    char *line, *previous_line;
    struct speaker last_speaker;
};

// Where two could take a line, the one that is surer of it comes first.
static const struct dialect *const dialects[] = {
    &sanitizer_dialect, &ubsan_dialect,        &valgrind_dialect,  &coredump_dialect,   &gfortran_dialect,
    &lldb_dialect,      &gdb_dialect,          &kernel_dialect,    &arm_kernel_dialect, &bare_dialect,
    &torch_dialect,     &faulthandler_dialect, &traceback_dialect, &mpi_dialect,        &redis_dialect,
    &glog_dialect,      &rust_dialect,         &go_dialect,        &jvm_dialect,        &backtrace_dialect};

static void arena_release(void *arena)
{
    arena_destroy(arena);
}

static void parser_release(void *argument)
{
    struct log_parser *parser = argument;
    for (size_t i = 0; i < parser->open_count; i++)
        arena_destroy(parser->open[i]->trace.arena);
}

struct log_parser *log_parser_create(struct arena *arena, bool keeps_reports, log_listener *listener, void *argument)
{
    struct log_parser *parser = ARENA_NEW(arena, struct log_parser);
    parser->arena = arena;
    parser->keeps_reports = keeps_reports;
    parser->listener = listener;
    parser->argument = argument;
    parser->line = parser->lines[0];
    parser->previous_line = parser->lines[1];
    arena_defer(arena, parser_release, parser);
    return parser;
}

bool log_parser_is_idle(const struct log_parser *parser)
{
    return !parser->open_count;
}

static void trace_deliver(struct log_parser *parser, struct open_trace *open, bool is_at_last_line)
{
    struct trace *trace = &open->trace;
    if (trace->has_last_line && !is_at_last_line)
        report_note(trace->report, "The trace breaks off before its last line, so parts may be missing.");
    if (open->dialect->finish)
        open->dialect->finish(trace);
    trace_settle_signal(trace);
    if (report_frames(trace->report)->count && !trace->is_doubtful)
        parser->listener(trace->report, is_at_last_line, parser->argument);
    if (parser->keeps_reports)
        arena_defer(parser->arena, arena_release, trace->arena);
    else
        arena_destroy(trace->arena);
}

static void trace_end(struct log_parser *parser, struct open_trace *open, bool is_at_last_line)
{
    size_t kept = 0;
    for (size_t i = 0; i < parser->open_count; i++)
        if (parser->open[i] != open)
            parser->open[kept++] = parser->open[i];
    parser->open_count = kept;
    parser->open_bytes -= open->bytes;
    trace_deliver(parser, open, is_at_last_line);
}

static struct open_trace *trace_that_may_be_done(const struct log_parser *parser)
{
    for (size_t i = 0; i < parser->open_count; i++)
        if (!parser->open[i]->trace.has_last_line && report_frames(parser->open[i]->trace.report)->count)
            return parser->open[i];
    return NULL;
}

bool log_parser_may_be_done(const struct log_parser *parser)
{
    return trace_that_may_be_done(parser);
}

void log_parser_pause(struct log_parser *parser)
{
    for (struct open_trace *open; (open = trace_that_may_be_done(parser));)
        trace_end(parser, open, false);
}

void log_parser_flush(struct log_parser *parser)
{
    while (parser->open_count)
        trace_end(parser, parser->open[0], false);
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

// valgrind and the debuggers name the program once, long before a trace.
static void program_read(struct log_parser *parser, const char *line)
{
    static const struct {
        const char *opening;
        const struct dialect *dialect;
    } forms[] = {{"== Command: ", &valgrind_dialect},
                 {"Starting program: ", &gdb_dialect},
                 {"Core was generated by `", &gdb_dialect},
                 {"Current executable set to '", &lldb_dialect}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const char *name = line_after(line, forms[i].opening);
        if (!name)
            continue;
        snprintf(parser->program, sizeof parser->program, "%.*s", (int)strcspn(name, " '"), name);
        parser->program_dialect = forms[i].dialect;
    }
}

static struct open_trace *trace_of(const struct log_parser *parser, const char *speaker)
{
    for (size_t i = 0; i < parser->open_count; i++)
        if (strcmp(parser->open[i]->speaker.name, speaker) == 0)
            return parser->open[i];
    return NULL;
}

// The processes of one job start their traces with the same frame. After any other, the number was a frame's.
static bool number_was_a_frames(const struct open_trace *open, const struct speaker *next)
{
    const char *first = open->speaker.text;
    return open->dialect == &backtrace_dialect && open->speaker.is_bare_number && open->trace.frame_count == 1 &&
           next->is_bare_number && strncmp(first, next->text, strcspn(first, "[")) != 0;
}

// If several lines have broken off, there is no telling whose rest comes first.
static struct open_trace *trace_awaiting_rest(const struct log_parser *parser)
{
    struct open_trace *first = NULL;
    for (size_t i = 0; i < parser->open_count; i++) {
        struct open_trace *open = parser->open[i];
        if (open->trace.awaits_rest && first)
            first->trace.is_doubtful = open->trace.is_doubtful = true;
        else if (open->trace.awaits_rest)
            first = open;
    }
    return first;
}

// A stray frame is then a piece of one of those traces.
static bool is_amid_mpi_traces(const struct log_parser *parser)
{
    for (size_t i = 0; i < parser->open_count; i++)
        if (parser->open[i]->dialect == &mpi_dialect)
            return true;
    return false;
}

// A trace whose first line had no prefix is offered the lines of all who have none in progress.
static struct open_trace *trace_for(const struct log_parser *parser, const struct speaker *speaker)
{
    struct open_trace *awaiting = *speaker->name ? NULL : trace_awaiting_rest(parser);
    if (awaiting)
        return awaiting;
    struct open_trace *own = trace_of(parser, speaker->name);
    struct open_trace *newest = parser->open_count ? parser->open[parser->open_count - 1] : NULL;
    if (!own && newest && number_was_a_frames(newest, speaker) && !trace_of(parser, ""))
        newest->speaker = (struct speaker){.text = ""};
    return own ? own : trace_of(parser, "");
}

static struct open_trace *trace_create(const struct log_parser *parser, const struct dialect *dialect,
                                       const struct speaker *speaker)
{
    struct arena *arena = arena_create();
    struct open_trace *open = ARENA_NEW(arena, struct open_trace);
    bool had_spoken = strcmp(parser->last_speaker.name, speaker->name) == 0;
    open->dialect = dialect;
    open->speaker = *speaker;
    open->speaker.text = arena_strdup(arena, speaker->text);
    open->trace = (struct trace){.arena = arena,
                                 .report = report_create(arena),
                                 .program = dialect == parser->program_dialect ? parser->program : NULL,
                                 .previous_line = had_spoken ? parser->previous_line : "",
                                 .patience = dialect->patience,
                                 .has_last_line = dialect->has_last_line};
    open->trace.stack = &report_thread(open->trace.report)->frames;
    return open;
}

static bool trace_begin(struct log_parser *parser, const struct speaker *speaker, const char *line)
{
    struct open_trace *earlier = trace_of(parser, speaker->name);
    bool is_amid_trace = earlier && earlier->trace.has_last_line;
    program_read(parser, line);
    for (size_t i = 0; i < COUNT_OF(dialects) && (earlier || parser->open_count < OPEN_TRACES_MAX); i++) {
        if (!has_cue(line, dialects[i]->cue) || (dialects[i] == &backtrace_dialect && is_amid_mpi_traces(parser)))
            continue;
        struct open_trace *open = trace_create(parser, dialects[i], speaker);
        enum line_fit fit = dialects[i]->begin(&open->trace, line);
        if (fit == LINE_UNRELATED || (open->trace.is_doubtful && is_amid_trace)) {
            arena_destroy(open->trace.arena);
            continue;
        }
        if (earlier && earlier->dialect == &sanitizer_dialect && dialects[i] == &sanitizer_dialect)
            report_note(open->trace.report,
                        "The trace before had not ended. If two processes wrote at once, their frames may be mixed.");
        // A trace of one line may fall in the middle of another.
        if (earlier && !(fit == LINE_LAST && is_amid_trace))
            trace_end(parser, earlier, false);
        if (fit == LINE_LAST)
            trace_deliver(parser, open, true);
        else
            parser->open[parser->open_count++] = open;
        return true;
    }
    return false;
}

// The lines of a job's other processes may come in great numbers, and say nothing of whether this one has finished.
static void patience_try(struct log_parser *parser, const struct open_trace *taker, const struct speaker *speaker)
{
    for (size_t i = 0; i < parser->open_count;) {
        struct open_trace *open = parser->open[i];
        if (open == taker)
            open->unrelated_lines = open->others_lines = 0;
        else if (*open->speaker.name && *speaker->name && strcmp(open->speaker.name, speaker->name) != 0)
            open->others_lines++;
        else
            open->unrelated_lines++;
        if (open->unrelated_lines >= open->trace.patience || open->others_lines >= OTHERS_LINES_MAX)
            trace_end(parser, open, false);
        else
            i++;
    }
}

static bool line_take(struct log_parser *parser, struct speaker speaker, const char *line)
{
    struct open_trace *open = trace_for(parser, &speaker);
    enum line_fit fit = open ? open->dialect->next(&open->trace, line) : LINE_UNRELATED;
    if (fit == LINE_UNRELATED && trace_begin(parser, &speaker, line))
        return true;
    if (fit == LINE_UNRELATED) {
        patience_try(parser, NULL, &speaker);
        return false;
    }
    patience_try(parser, open, &speaker);
    open->bytes += strlen(line) + 1;
    parser->open_bytes += strlen(line) + 1;
    if (fit == LINE_LAST || open->bytes > TRACE_BYTES_MAX || parser->open_bytes > ALL_TRACES_BYTES_MAX)
        trace_end(parser, open, fit == LINE_LAST);
    return true;
}

static bool piece_take(struct log_parser *parser, char *line)
{
    struct speaker speaker = speaker_of(line);
    if (*speaker.name && !speaker.is_bare_number && speaker.text[-1] == ':')
        line[speaker.text - line - 1] = ' '; // or the prefix would be a part of the first word
    bool is_taken = line_take(parser, speaker, line);
    parser->last_speaker = speaker;
    return is_taken;
}

bool log_parser_feed(struct log_parser *parser, const char *line, size_t size)
{
    char *clean = parser->previous_line;
    parser->previous_line = parser->line;
    line_clean(parser->line = clean, line, size);
    bool is_taken = false;
    for (char *change; (change = (char *)speaker_change_find(clean)); clean = change) {
        *change = '\0';
        is_taken |= piece_take(parser, clean);
        *change = '[';
    }
    return piece_take(parser, clean) || is_taken;
}

bool log_parser_feed_rest(struct log_parser *parser, const char *line, size_t size)
{
    // "file.c:1" may have been "file.c:19". No program stops within a trace's line, but a pasted backtrace does.
    struct open_trace *open = parser->open_count ? parser->open[parser->open_count - 1] : NULL;
    bool ends_in_number = size && strchr(DIGITS, line[size - 1]);
    bool is_frame = memchr(line, '#', size);
    if (open && is_frame && (open->dialect == &sanitizer_dialect || open->dialect == &ubsan_dialect))
        return false;
    if (open && (ends_in_number || (is_frame && open->dialect == &gdb_dialect)))
        report_note(open->trace.report, "The log ends within a line, so the last frame's place may be cut short.");
    return log_parser_feed(parser, line, size);
}

// Gives each line to the trace of the process that wrote it, or has it start one.
#include "core/logparse/log.h"

#include "core/base/table.h"
#include "core/base/text.h"
#include "core/logparse/last_words.h"
#include "core/logparse/open_traces.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { TRACE_BYTES_MAX = 4 << 20, ALL_TRACES_BYTES_MAX = 16 << 20, OTHERS_LINES_MAX = 10000 };

struct log_parser {
    struct arena *arena;
    bool keeps_reports;
    log_listener *listener;
    void *argument;
    struct open_traces open;
    const struct dialect *program_dialect; // the one that named `program`
    char program[PATH_MAX], lines[2][LOG_LINE_MAX + 1];
    char *line, *previous_line;
    struct speaker last_speaker;
    struct last_words last_words;
    uint64_t last_crash; // its stack's hash
};

// Where two could take a line, the one that is surer of it comes first.
static const struct dialect *const dialects[] = {
    &sanitizer_dialect, &ubsan_dialect,        &valgrind_dialect,      &coredump_dialect,   &gfortran_dialect,
    &lldb_dialect,      &gdb_dialect,          &kernel_dialect,        &arm_kernel_dialect, &bare_dialect,
    &torch_dialect,     &faulthandler_dialect, &traceback_dialect,     &mpi_dialect,        &ucx_dialect,
    &redis_dialect,     &glog_dialect,         &rust_dialect,          &go_dialect,         &jvm_dialect,
    &ruby_dialect,      &pytest_dialect,       &kernel_memory_dialect, &backtrace_dialect};

static void arena_release(void *arena)
{
    arena_destroy(arena);
}

static void parser_release(void *argument)
{
    struct log_parser *parser = argument;
    for (size_t i = 0; i < parser->open.count; i++)
        arena_destroy(parser->open.items[i]->trace.arena);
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
    return !parser->open.count && !parser->last_words.lines_left;
}

static uint64_t stack_hash(const struct frames *frames)
{
    uint64_t hash = HASH_START;
    FOR_EACH (frame, frames)
        hash = hash_text(hash + frame->address + (uint64_t)frame->line, frame->function ? frame->function : "");
    return hash;
}

// In a debugger, a crash's stack is often listed again, in full or with all threads. That is no second failure.
static bool lists_last_crash_again(const struct log_parser *parser, const struct report *report)
{
    FOR_EACH (thread, &report->threads)
        if (report_is_mere_stack(report) && stack_hash(&thread->frames) == parser->last_crash)
            return true;
    return false;
}

static void report_deliver(struct log_parser *parser, struct open_trace *open, bool is_at_last_line)
{
    struct trace *trace = &open->trace;
    if (trace->has_last_line && !is_at_last_line)
        report_note(trace->report, "The trace breaks off before its last line, so parts may be missing.");
    if (open->dialect->finish)
        open->dialect->finish(trace);
    trace->report->witness = SEEN_IN_LOG;
    trace_settle_signal(trace);
    last_words_apply(trace->last_words, trace->report);
    const struct frames *frames = report_frames(trace->report);
    if (frames->count && trace->report->signal)
        parser->last_crash = stack_hash(frames);
    bool has_substance = frames->count || trace->report->seen.death.where;
    if (has_substance && !trace->is_doubtful && !trace->is_mixed && !lists_last_crash_again(parser, trace->report))
        parser->listener(trace->report, is_at_last_line, parser->argument);
}

static void trace_deliver(struct log_parser *parser, struct open_trace *open, bool is_at_last_line)
{
    struct trace *trace = &open->trace;
    report_deliver(parser, open, is_at_last_line);
    while (trace->has_more_reports) {
        trace->report = report_create(trace->arena);
        report_deliver(parser, open, is_at_last_line);
    }
    if (parser->keeps_reports)
        arena_defer(parser->arena, arena_release, trace->arena);
    else
        arena_destroy(trace->arena);
}

static void trace_end(struct log_parser *parser, struct open_trace *open, bool is_at_last_line)
{
    open_traces_remove(&parser->open, open);
    trace_deliver(parser, open, is_at_last_line);
}

static struct open_trace *trace_that_may_be_done(const struct log_parser *parser)
{
    for (size_t i = 0; i < parser->open.count; i++)
        if (!parser->open.items[i]->trace.has_last_line && report_frames(parser->open.items[i]->trace.report)->count)
            return parser->open.items[i];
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
    while (parser->open.count)
        trace_end(parser, parser->open.items[0], false);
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
    struct open_trace *earlier = open_trace_of(&parser->open, speaker->name);
    bool is_amid_trace = earlier && earlier->trace.has_last_line;
    program_read(parser, line);
    for (size_t i = 0; i < COUNT_OF(dialects) && (earlier || parser->open.count < OPEN_TRACES_MAX); i++) {
        if (!has_cue(line, dialects[i]->cue) ||
            (dialects[i] == &backtrace_dialect && open_traces_have_mpi(&parser->open)))
            continue;
        struct open_trace *open = trace_create(parser, dialects[i], speaker);
        enum line_fit fit = dialects[i]->begin(&open->trace, line);
        if (fit == LINE_UNRELATED || (open->trace.is_doubtful && is_amid_trace)) {
            arena_destroy(open->trace.arena);
            continue;
        }
        open->trace.last_words = last_words_take(&parser->last_words, speaker, open->trace.arena);
        if (earlier)
            open_traces_find_mixing(earlier, open);
        // A trace of one line may fall in the middle of another.
        if (earlier && !(fit == LINE_LAST && is_amid_trace))
            trace_end(parser, earlier, false);
        if (fit == LINE_LAST)
            trace_deliver(parser, open, true);
        else
            parser->open.items[parser->open.count++] = open;
        return true;
    }
    return false;
}

// The lines of a job's other processes may come in great numbers, and say nothing of whether this one has finished.
static void patience_try(struct log_parser *parser, const struct open_trace *taker, const struct speaker *speaker)
{
    for (size_t i = 0; i < parser->open.count;) {
        struct open_trace *open = parser->open.items[i];
        if (taker && open == taker)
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
    struct open_trace *open = open_trace_for(&parser->open, &speaker);
    enum line_fit fit = open ? open->dialect->next(&open->trace, line) : LINE_UNRELATED;
    if (fit == LINE_UNRELATED && trace_begin(parser, &speaker, line))
        return true;
    if (fit == LINE_UNRELATED) {
        patience_try(parser, NULL, &speaker);
        return false;
    }
    if (fit == LINE_LAST && open->rivals) {
        open->rivals--;
        fit = LINE_TAKEN;
    }
    patience_try(parser, open, &speaker);
    open->bytes += strlen(line) + 1;
    parser->open.bytes += strlen(line) + 1;
    if (fit == LINE_LAST || open->bytes > TRACE_BYTES_MAX || parser->open.bytes > ALL_TRACES_BYTES_MAX)
        trace_end(parser, open, fit == LINE_LAST);
    return true;
}

static bool piece_take(struct log_parser *parser, char *line)
{
    struct speaker speaker = speaker_of(line);
    if (*speaker.name && !speaker.is_bare_number && speaker.text[-1] == ':')
        line[speaker.text - line - 1] = ' '; // or the prefix would be a part of the first word
    last_words_read(&parser->last_words, &speaker);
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
    struct open_trace *open = parser->open.count ? parser->open.items[parser->open.count - 1] : NULL;
    bool ends_in_number = size && strchr(DIGITS, line[size - 1]);
    bool is_frame = memchr(line, '#', size);
    if (open && is_frame && (open->dialect == &sanitizer_dialect || open->dialect == &ubsan_dialect))
        return false;
    if (open && (ends_in_number || (is_frame && open->dialect == &gdb_dialect)))
        report_note(open->trace.report, "The log ends within a line, so the last frame's place may be cut short.");
    return log_parser_feed(parser, line, size);
}

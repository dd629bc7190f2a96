// gdb's bt, with the signal that it announced.
#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <string.h>

// The " (" that opens the arguments, or NULL.
static const char *arguments_find(const char *text)
{
    int depth = 0;
    for (const char *at = text; *at; at++) {
        if (depth <= 0 && text_starts(at, " ("))
            return at;
        depth += (*at == '<') - (*at == '>');
    }
    return strstr(text, " ("); // operator<
}

// "at file:line" or "from library", which follows the arguments. On a terminal, gdb may wrap it onto a later line.
static bool place_read(struct arena *arena, const char *text, struct frame *frame)
{
    const char *at = last_of(text, " at "), *from = last_of(text, " from ");
    const char *word = from && (!at || from > at) ? from : at, *end = text + strlen(text);
    if (!word || (word > text && !strchr(") ", word[-1])) || strchr(word, '"'))
        return false;
    const char *digits = span_back(text, end, DIGITS);
    if (word == from && strchr(word, '/'))
        frame->module = arena_strdup(arena, from + strlen(" from "));
    else if (word == at && digits < end && digits[-1] == ':')
        frame_set_place(arena, frame, at + strlen(" at "));
    return frame->module || frame->file;
}

// `number` is the thread with the signal, and `label` the one that is being listed.
static void thread_start(struct trace *trace, const char *number)
{
    trace->label = number;
    trace_start_thread(trace, decimal_number(number) == trace->number);
    trace_restart_stack(trace);
}

// `thread apply all bt` lists the threads from the highest down, wherever the one with the signal is.
static bool thread_heading_read(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "^Thread ([0-9]+) \\((Thread 0x|LWP |process ).*\\):$"};
    const char *heading = strstr(line, "Thread ");
    struct match match;
    if (!heading || !pattern_match(&pattern, trace->arena, heading, &match))
        return false;
    thread_start(trace, match.groups[1]);
    return true;
}

// The command `thread` gives its number. When gdb switches by itself, it gives none.
static bool thread_choice_read(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "\\[Switching to thread ([0-9]+) \\("};
    struct match match;
    if (!trace->report->signal || !pattern_match(&pattern, trace->arena, line, &match))
        return false;
    thread_start(trace, match.groups[1]);
    return true;
}

static bool program_has_gone_on(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "Starting program: |Continuing\\.$|[Bb]reakpoint [0-9.]+, |\\[Inferior "};
    return pattern_match(&pattern, trace->arena, line, &(struct match){0});
}

// gdb pads a frame's number to two places, which tells its frames from a sanitizer's and from a runner's prefix.
static const char *frame_text(const struct trace *trace, const char *line, int *number)
{
    for (const char *text = line; (text = frame_number_find(text, number));) {
        // After opening a core, gdb prints frame 0 once by itself.
        bool is_next = *number == trace->frame_count || (!*number && trace->frame_count == 1);
        const char *inner = strstr(text, " #");
        bool is_prefix = strspn(text, DIGITS) && !text_starts(text, "0x") && inner;
        if (is_next && !is_prefix && (*number < 10) == (*text == ' '))
            return text + (*text == ' ');
    }
    return NULL;
}

static enum line_fit frame_fit(const struct trace *trace, const struct frame *frame)
{
    bool is_outermost = text_among(frame->function, "main clone clone3 _start __clone3") && trace->frame_count > 1;
    bool is_last_thread = !trace->label || text_equal(trace->label, "1");
    return is_outermost && is_last_thread && (frame->file || frame->module) ? LINE_LAST : LINE_TAKEN;
}

static enum line_fit frame_read(struct trace *trace, const char *line)
{
    int number = 0;
    const char *text = frame_text(trace, line, &number);
    if (!text)
        return LINE_UNRELATED;
    struct frame frame = {0};
    size_t digits = text_starts(text, "0x") ? strspn(text + 2, HEX_DIGITS) : 0;
    if (digits) {
        if (!text_starts(text + 2 + digits, " in "))
            return LINE_UNRELATED;
        frame.address = hex_number(text);
        text += 2 + digits + strlen(" in ");
    }
    bool is_trampoline = text_equal(text, "<signal handler called>");
    const char *arguments = arguments_find(text);
    if (!is_trampoline && (!arguments || arguments == text))
        return LINE_UNRELATED;
    if (!number)
        trace_restart_stack(trace);
    trace->frame_count = number + is_trampoline;
    if (is_trampoline) {
        trace_leave_handler(trace);
        return LINE_TAKEN;
    }
    frame.function = text_starts(text, "??") ? NULL : arena_strndup(trace->arena, text, (size_t)(arguments - text));
    const char *quote = text_equal(frame.function, "malloc_printerr") ? strchr(arguments, '"') : NULL;
    if (quote) {
        trace->report->message = arena_strndup(trace->arena, quote + 1, strcspn(quote + 1, "\""));
        trace->report->seen.abort = (struct seen_abort){SEEN_IN_LOG, .message = trace->report->message};
    }
    frame_set_arguments(trace->arena, &frame, arguments);
    bool is_sure = place_read(trace->arena, arguments, &frame) || digits || trace->report->signal;
    trace->is_doubtful = !is_sure && (trace->is_doubtful || !number);
    if (!frame.file && !frame.module && frame.function && trace->program)
        frame.module = trace->report->process.executable; // gdb names any other
    trace_add_frame(trace, frame);
    return frame_fit(trace, &frame);
}

static enum line_fit gdb_next(struct trace *trace, const char *line)
{
    const char *current = strstr(line, "[Current thread is ");
    if (current)
        trace->number = decimal_number(current + strlen("[Current thread is "));
    if (current || thread_heading_read(trace, line) || thread_choice_read(trace, line))
        return LINE_TAKEN;
    enum line_fit fit = frame_read(trace, line);
    if (fit == LINE_UNRELATED && program_has_gone_on(trace, line))
        trace->patience = 0;
    if (fit != LINE_UNRELATED || !trace->frame_count || !strstr(line, "    "))
        return fit;
    struct frame *last = trace->stack && trace->stack->count ? &trace->stack->items[trace->stack->count - 1] : NULL;
    struct frame place = {0};
    if (last && !last->file && place_read(trace->arena, line, &place)) {
        last->file = place.file;
        last->line = place.line;
        last->module = place.module;
        trace->is_doubtful = false;
        return frame_fit(trace, last);
    }
    return strstr(line, " = ") ? LINE_TAKEN : LINE_UNRELATED; // the locals of `bt full`
}

static enum line_fit gdb_begin(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "^signal (SIG[A-Z]+), "};
    const char *signal = strstr(line, "signal SIG"), *thread = strstr(line, "Thread ");
    struct match match;
    trace_announce(trace, ANNOUNCED_STOP, "gdb", NULL);
    trace->report->process.executable = arena_strdup(trace->arena, trace->program);
    trace->number = 1;
    if (!signal || !(strstr(line, "received signal") || strstr(line, "terminated with signal")) ||
        !pattern_match(&pattern, trace->arena, signal, &match))
        return thread_heading_read(trace, line) ? LINE_TAKEN : frame_read(trace, line);
    if (thread)
        trace->number = decimal_number(thread + strlen("Thread "));
    if (text_among(match.groups[1], "SIGSEGV SIGBUS SIGILL SIGFPE SIGABRT SIGSYS"))
        trace_set_signal(trace, match.groups[1], NULL);
    return LINE_TAKEN;
}

const struct dialect gdb_dialect = {"#0  |signal SIG|(Thread 0x", 24, false, gdb_begin, gdb_next, NULL};

// gdb's bt, with the signal that it announced.
#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <string.h>

static const char *last_of(const char *text, const char *part)
{
    const char *last = NULL;
    for (const char *at = text; (at = strstr(at, part)); at++)
        last = at;
    return last;
}

// A frame number that is not the next one starts another trace.
static enum line_fit frame_read(struct trace *trace, const char *line)
{
    static struct pattern pattern = {
        .text = "#([0-9]+) +(0x[0-9a-f]+ in )?(<signal handler called>|([^ #][^#]*|.*\\{lambda.*) \\(.*)$"};
    struct match match;
    if (!strchr(line, '#') || !pattern_match(&pattern, trace->arena, line, &match))
        return LINE_UNRELATED;
    int number = decimal_number(match.groups[1]);
    // After opening a core, gdb prints frame 0 once by itself.
    if (number == 0 && trace->frame_count == 1)
        trace->stack->count = 0, trace->frame_count = 0;
    if (number < trace->frame_count || (number && !trace->frame_count))
        return LINE_UNRELATED;
    const char *text = match.groups[3], *at = last_of(text, ") at "), *from = last_of(text, ") from ");
    if (!match.groups[4]) {
        trace->stack->count = 0; // the frames so far are the handler's
        trace->frame_count++;
        return LINE_TAKEN;
    }
    const char *arguments = text;
    for (int depth = 0; *arguments && (depth > 0 || !text_starts(arguments, " (")); arguments++)
        depth += (*arguments == '<') - (*arguments == '>');
    if (!*arguments)
        arguments = strstr(text, " (");
    struct frame frame = {.address = hex_number(match.groups[2])};
    frame.function = text_starts(text, "??") ? NULL : arena_strndup(trace->arena, text, (size_t)(arguments - text));
    if (from && (!at || from > at))
        frame.module = from + strlen(") from ");
    else if (at)
        frame_set_place(trace->arena, &frame, at + strlen(") at "));
    else if (!match.groups[2] || !text_ends(text, ")"))
        return LINE_UNRELATED;
    trace_add_frame(trace, frame);
    return text_among(frame.function, "main clone clone3 _start __clone3") && number ? LINE_LAST : LINE_TAKEN;
}

static enum line_fit gdb_begin(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "(received|terminated with) signal (SIG[A-Z]+), "};
    struct match match;
    trace_conclude(trace, "error", "stack trace", "gdb shows the program here");
    if (!strstr(line, "signal SIG") || !pattern_match(&pattern, trace->arena, line, &match))
        return frame_read(trace, line);
    if (text_among(match.groups[2], "SIGSEGV SIGBUS SIGILL SIGFPE SIGABRT SIGSYS"))
        trace_set_signal(trace, match.groups[2], NULL);
    return LINE_TAKEN;
}

const struct dialect gdb_dialect = {"#0 |signal SIG", 12, gdb_begin, frame_read};

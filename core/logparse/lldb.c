// lldb's bt and bt all. At a stop it prints frame 0 by itself, under the same heading. `label` is that heading.
#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <string.h>

static void reason_read(struct trace *trace, const char *heading)
{
    static struct pattern pattern = {.text =
                                         "stop reason = (signal )?(SIG[A-Z]+)(.*fault address(: |=)(0x[0-9a-f]+))?"};
    struct match match;
    if (pattern_match(&pattern, trace->arena, heading, &match) &&
        text_among(match.groups[2], "SIGSEGV SIGBUS SIGILL SIGFPE SIGABRT SIGSYS"))
        trace_set_fault(trace, match.groups[2], SIGNAL_CODE_UNKNOWN, match.groups[5]);
}

// A star marks the selected thread, which is the one that stopped.
static enum line_fit heading_read(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "([* ]) thread #[0-9]+(, .*|: .*)?$"};
    struct threads *threads = &trace->report->threads;
    struct match match;
    if (!text_contains(line, " thread #") || !pattern_match(&pattern, trace->arena, line, &match))
        return LINE_UNRELATED;
    if (*match.groups[1] != '*') {
        trace_start_thread(trace, false);
        return LINE_TAKEN;
    }
    if (trace->label && (!text_equal(trace->label, match.groups[0]) || threads->items[0].frames.count > 1))
        return LINE_UNRELATED; // another stop, or another listing
    trace->label = match.groups[0];
    trace_start_thread(trace, true);
    trace_restart_stack(trace);
    reason_read(trace, trace->label);
    return LINE_TAKEN;
}

// The arguments' values may hold any text. Their list is the first parenthesis that is empty or has a "name=".
static char *arguments_find(char *text)
{
    for (char *open = text; (open = strchr(open, '(')); open++) {
        const char *after = open + 1;
        while (is_identifier_byte(*after))
            after++;
        if (*after == '=')
            return open;
    }
    return NULL;
}

// "outer [inlined] inner(n=2) at msort.c:44:6 [opt]", or "_start + 33"
static void description_read(struct arena *arena, const char *description, struct frame *frame)
{
    static struct pattern placed = {.text = "^(.*) at ([^()\"]+:[0-9]+)( \\[[a-z]+\\])*$"};
    struct match match;
    if (pattern_match(&placed, arena, description, &match)) {
        description = match.groups[1];
        frame_set_place(arena, frame, match.groups[2]);
    }
    const char *inlined = line_after(description, " [inlined] ");
    char *function = arena_strdup(arena, inlined ? inlined : description);
    char *arguments = arguments_find(function);
    frame_set_arguments(arena, frame, arguments);
    char *end = arguments ? arguments : strstr(function, " + ");
    if (end)
        *end = '\0';
    frame->function = text_starts(function, "___lldb_unnamed_symbol") ? NULL : function;
}

static enum line_fit frame_read(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "frame #([0-9]+): (0x[0-9a-f]+)( ([^`]+)(`(.+))?)?$"};
    struct match match;
    if (!text_contains(line, "frame #") || !pattern_match(&pattern, trace->arena, line, &match) ||
        decimal_number(match.groups[1]) != trace->frame_count)
        return LINE_UNRELATED;
    struct frame frame = {.address = hex_number(match.groups[2]), .module = match.groups[4]};
    if (match.groups[6])
        description_read(trace->arena, match.groups[6], &frame);
    if (function_is_trampoline(frame.function)) {
        trace->frame_count++;
        trace_leave_handler(trace);
    } else {
        trace_add_frame(trace, frame);
    }
    return LINE_TAKEN;
}

static enum line_fit lldb_next(struct trace *trace, const char *line)
{
    return heading_read(trace, line) == LINE_TAKEN ? LINE_TAKEN : frame_read(trace, line);
}

static enum line_fit lldb_begin(struct trace *trace, const char *line)
{
    trace_announce(trace, ANNOUNCED_STOP, "lldb", NULL);
    trace->report->process.executable = arena_strdup(trace->arena, trace->program);
    if (heading_read(trace, trace->previous_line) == LINE_UNRELATED && !text_contains(line, "* frame #0: "))
        return LINE_UNRELATED;
    return frame_read(trace, line);
}

// Each breakpoint and step prints one frame.
static void lldb_finish(struct trace *trace)
{
    trace->is_doubtful = !trace->report->signal && report_frames(trace->report)->count < 2;
}

const struct dialect lldb_dialect = {"frame #0: 0x", 24, false, lldb_begin, lldb_next, lldb_finish};

// Open MPI's handler: the signal, then glibc's backtrace with a number before each frame. `label` is its prefix.
#include "core/base/signals.h"
#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <stdlib.h>
#include <string.h>

struct fault {
    const char *name, *address;
    int code;
};

// Of "Address not mapped (1)".
static int last_number(const char *text)
{
    return strrchr(text, '(') ? (int)strtol(strrchr(text, '(') + 1, NULL, 10) : SIGNAL_CODE_UNKNOWN;
}

// A stack with a frame missing, or with another process's, could blame the wrong line.
static enum line_fit frame_read(struct trace *trace, const char *text)
{
    struct frame frame = {0};
    if (!backtrace_frame_parse(trace->arena, text, &frame) && !text_starts(text, "[0x") &&
        !text_starts(text, "[(nil)]"))
        return LINE_UNRELATED;
    trace->awaits_rest = false;
    trace->is_doubtful |= !backtrace_frame_agrees(trace->stack, &frame);
    if (trace->stack->count && text_equal(trace->stack->items[trace->stack->count - 1].function, "__libc_start_main"))
        trace->report->process.executable = frame.module;
    trace_add_frame(trace, frame);
    return LINE_TAKEN;
}

// The prefix, the number and the frame are three writes, so a line may break off before either of the last two.
static enum line_fit numbered_frame_read(struct trace *trace, const char *text)
{
    static struct pattern numbered = {.text = "(^| )\\[ ?([0-9]+)\\] *(.*)"};
    struct match match;
    if (pattern_match(&numbered, trace->arena, text, &match)) {
        trace->is_doubtful |= decimal_number(match.groups[2]) != trace->frame_count;
        text = match.groups[3];
    }
    if (text[strspn(text, " ")])
        return frame_read(trace, text);
    trace->awaits_rest = true;
    return LINE_TAKEN;
}

static enum line_fit mpi_next(struct trace *trace, const char *line)
{
    struct fault *fault = trace->state;
    const char *text = line_after(line, trace->label), *rest;
    if (!text)
        return trace->awaits_rest && *line ? numbered_frame_read(trace, line) : LINE_UNRELATED;
    if ((rest = text_after(text, " Signal: ")))
        fault->name = signal_name(trace->arena, last_number(rest));
    else if ((rest = text_after(text, " Signal code: ")))
        fault->code = last_number(rest);
    else if ((rest = text_after(text, " Failing at address: ")))
        fault->address = arena_strdup(trace->arena, rest);
    else if (text_starts(text, " *** End of error message ***"))
        return LINE_LAST;
    else
        return numbered_frame_read(trace, text);
    return LINE_TAKEN;
}

static enum line_fit mpi_begin(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "\\[([^][ ]+):([0-9]+)\\] \\*\\*\\* Process received signal \\*\\*\\*$"};
    struct match match;
    if (!pattern_match(&pattern, trace->arena, line, &match))
        return LINE_UNRELATED;
    trace->label = arena_printf(trace->arena, "[%s:%s]", match.groups[1], match.groups[2]);
    trace->report->host = match.groups[1];
    trace->report->process.pid = decimal_number(match.groups[2]);
    trace->state = arena_copy(trace->arena, &(struct fault){.code = SIGNAL_CODE_UNKNOWN}, sizeof(struct fault));
    return LINE_TAKEN;
}

// The first frame is the trampoline that the handler returns to, which says nothing by itself.
static void mpi_finish(struct trace *trace)
{
    const struct fault *fault = trace->state;
    struct frames *frames = trace->stack;
    trace->is_doubtful |= !fault->name || trace->awaits_rest;
    if (trace->is_doubtful)
        return;
    trace_set_fault(trace, fault->name, fault->code, fault->address);
    trace->report->has_unmarked_handler = true;
    if (frames->count == 1)
        frames->count = 0;
}

const struct dialect mpi_dialect = {"*** Process received signal ***", 200, true, mpi_begin, mpi_next, mpi_finish};

// Ruby's report of a fatal signal. Its C frames come long after the line that names the signal.
#include "core/base/text.h"
#include "core/logparse/dialect.h"

enum stage { BEFORE_FRAMES, IN_FRAMES, PAST_HANDLER };

static enum line_fit ruby_begin(struct trace *trace, const char *line)
{
    static const char *const signals[][2] = {{"Segmentation fault at ", "SIGSEGV"},
                                             {"Bus Error at ", "SIGBUS"},
                                             {"Illegal instruction at ", "SIGILL"},
                                             {"Aborted at ", "SIGABRT"}};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        const char *address = text_after(line_after(line, "[BUG] "), signals[i][0]);
        if (text_starts(address, "0x")) {
            trace_set_unsure_fault(trace, signals[i][1], address);
            trace->report->has_unmarked_handler = true;
            return LINE_TAKEN;
        }
    }
    return LINE_UNRELATED;
}

// "module(function+0xcd) [0x7faefe174b0d] file.c:12". Without a function, the number is an offset or the address again.
static bool frame_read(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "([^ (]+)\\((([^+]+)\\+)?(0x[0-9a-f]+)\\) \\[(0x[0-9a-f]+)\\]"};
    struct match match;
    if (!pattern_match(&pattern, trace->arena, line, &match))
        return false;
    struct frame frame = {
        .module = match.groups[1], .function = match.groups[3], .address = hex_number(match.groups[5])};
    uint64_t offset = hex_number(match.groups[4]);
    bool is_return_address = trace->stage != PAST_HANDLER || trace->stack->count;
    frame.offset = frame.function || offset != frame.address ? offset - is_return_address : 0;
    frame.offset_base = frame.function ? OFFSET_IN_FUNCTION : OFFSET_ADDRESS;
    trace_add_frame(trace, frame);
    if (trace->stage == IN_FRAMES &&
        (function_is_trampoline(frame.function) || text_equal(frame.function, "sigsegv"))) {
        trace_restart_stack(trace);
        trace->report->has_unmarked_handler = !function_is_trampoline(frame.function);
        trace->stage = function_is_trampoline(frame.function) ? PAST_HANDLER : IN_FRAMES;
    }
    return true;
}

static enum line_fit ruby_next(struct trace *trace, const char *line)
{
    if (text_contains(line, "-- C level backtrace information"))
        trace->stage = IN_FRAMES;
    else if (text_contains(line, "-- Other runtime information"))
        return LINE_LAST;
    else if (trace->stage == BEFORE_FRAMES || !frame_read(trace, line))
        return LINE_UNRELATED;
    return LINE_TAKEN;
}

const struct dialect ruby_dialect = {"[BUG] ", 1000, true, ruby_begin, ruby_next, NULL};

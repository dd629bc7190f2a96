// glibc's backtrace_symbols: "module(symbol+0x12)[0x55d0c8a2b2a0]", where the symbol or all the parentheses may be
// missing.
#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <string.h>

static enum line_fit frame_read(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "([^ (]+)(\\(([^+()]*)(\\+(0x[0-9a-f]+|0))?\\))? ?\\[(0x[0-9a-f]+)\\]$"};
    struct match match;
    if (!text_ends(line, "]") || !pattern_match(&pattern, trace->arena, line, &match) ||
        (!match.groups[2] && !strchr(match.groups[1], '/')))
        return LINE_UNRELATED;
    const char *symbol = match.groups[3];
    // These are return addresses. Without an offset, the program is not position-independent.
    struct frame frame = {.module = match.groups[1], .address = hex_number(match.groups[6])};
    frame.offset = (match.groups[5] ? hex_number(match.groups[5]) : frame.address) - 1;
    if (symbol && *symbol) {
        frame.function = symbol;
        frame.offset_base = OFFSET_IN_FUNCTION;
    }
    bool is_entry = text_equal(trace->label, "__libc_start_main");
    trace->label = frame.function;
    trace_add_frame(trace, frame);
    if (is_entry)
        trace->report->process.executable = frame.module;
    return is_entry ? LINE_LAST : LINE_TAKEN;
}

static enum line_fit backtrace_begin(struct trace *trace, const char *line)
{
    trace_conclude(trace, "error", "stack trace", "the program printed its stack from here");
    return frame_read(trace, line);
}

const struct dialect backtrace_dialect = {"[0x", 4, backtrace_begin, frame_read};

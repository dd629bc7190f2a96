// The kernel's one line about a fault, and the shim's own bare lines: each gives the faulting instruction and no more.
#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <string.h>

enum { ERROR_PROTECTION = 1, ERROR_WRITE = 2, ERROR_FETCH = 16 };

static const char *trap_signal(const char *trap)
{
    if (text_contains(trap, "divide error"))
        return "SIGFPE";
    if (text_contains(trap, "invalid opcode"))
        return "SIGILL";
    if (text_contains(trap, "int3"))
        return "SIGTRAP";
    return text_contains(trap, "stack segment") ? "SIGBUS" : "SIGSEGV";
}

// Older kernels print "in name[start+size]", newer ones "in name[file offset,start+size]".
static enum line_fit kernel_begin(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "([^ ]+)\\[([0-9]+)\\]:? (segfault at ([0-9a-f]+)|[a-z0-9 ]+) ip[ "
                                             ":]([0-9a-f]+) sp[ :][0-9a-f]+ error[ :]([0-9a-f]+)"
                                             "( in ([^[]+)\\[([0-9a-f]+,)?([0-9a-f]+)\\+)?"};
    struct match match;
    if (!pattern_match(&pattern, trace->arena, line, &match))
        return LINE_UNRELATED;
    struct report *report = trace->report;
    uint64_t error = hex_number(match.groups[6]);
    report->process.pid = decimal_number(match.groups[2]);
    report->process.executable = match.groups[1];
    trace_set_signal(trace, trap_signal(match.groups[3]),
                     match.groups[4] ? arena_printf(trace->arena, "0x%s", match.groups[4]) : NULL);
    if (match.groups[4])
        report->evidence.access =
            error & ERROR_FETCH ? ACCESS_JUMP : (error & ERROR_WRITE ? ACCESS_WRITE : ACCESS_READ);
    if (match.groups[4] && (error & ERROR_PROTECTION) && (error & ERROR_WRITE) && !(report->evidence.address >> 63))
        report->evidence.region = REGION_READ_ONLY;
    struct frame frame = {.module = match.groups[8], .address = hex_number(match.groups[5])};
    frame.offset_base = match.groups[9] ? OFFSET_IN_FILE : OFFSET_IN_CODE_SEGMENT;
    frame.offset = match.groups[9] ? hex_number(match.groups[9]) : frame.address - hex_number(match.groups[10]);
    trace_add_frame(trace, frame);
    return LINE_LAST;
}

const struct dialect kernel_dialect = {"segfault at |traps: ", 1, kernel_begin, NULL};

static enum line_fit bare_begin(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "faultline: pid ([0-9]+) crashed: (SIG[A-Z]+)( at (0x[0-9a-f]+))?"};
    struct match match;
    if (!pattern_match(&pattern, trace->arena, line, &match))
        return LINE_UNRELATED;
    trace->report->process.pid = decimal_number(match.groups[1]);
    trace_set_signal(trace, match.groups[2], match.groups[4]);
    return LINE_TAKEN;
}

static enum line_fit bare_next(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "faultline: in ((.+)\\+)?(0x[0-9a-f]+)( build-id ([0-9a-f]+))?$"};
    struct match match;
    if (strstr(line, "`faultline annotate` resolves"))
        return LINE_LAST;
    if (!strstr(line, "faultline: in ") || !pattern_match(&pattern, trace->arena, line, &match))
        return LINE_UNRELATED;
    uint64_t number = hex_number(match.groups[3]);
    trace_add_frame(trace,
                    match.groups[2]
                        ? (struct frame){.module = match.groups[2], .offset = number, .build_id = match.groups[5]}
                        : (struct frame){.address = number});
    return LINE_TAKEN;
}

const struct dialect bare_dialect = {"faultline: pid", 8, bare_begin, bare_next};

// The kernel's one line about a fault, and the shim's own bare lines: each gives the faulting instruction and no more.
#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <string.h>

enum { ERROR_PROTECTION = 1, ERROR_WRITE = 2, ERROR_FETCH = 16, RED_ZONE = 128 };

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

static void fault_describe(struct trace *trace, uint64_t error, uint64_t stack_pointer)
{
    struct observations *seen = &trace->report->seen;
    struct seen_fault *fault = &seen->fault;
    bool is_at_stack_pointer = fault->address - stack_pointer + RED_ZONE < 2 * (uint64_t)RED_ZONE;
    bool is_kernels_address = fault->address >> 63;
    fault->access = error & ERROR_WRITE ? ACCESS_WRITE : ACCESS_READ;
    if (error & ERROR_FETCH)
        fault->access = ACCESS_JUMP;
    else if (is_at_stack_pointer)
        seen->stack_end.where = SEEN_IN_LOG;
    else if ((error & ERROR_PROTECTION) && (error & ERROR_WRITE) && !is_kernels_address)
        fault->region = REGION_READ_ONLY;
}

// Older kernels print "in name[start+size]", newer ones "in name[file offset,start+size]".
static enum line_fit kernel_begin(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "^\\[([0-9]+)\\]:? (segfault at ([0-9a-f]+)|[a-z0-9 ]+) ip[ :]([0-9a-f]+) "
                                             "sp[ :]([0-9a-f]+) error[ :]([0-9a-f]+)"
                                             "( in ([^[]+)\\[([0-9a-f]+,)?([0-9a-f]+)\\+([0-9a-f]+)\\])?"};
    const char *ip = strstr(line, " ip ") ? strstr(line, " ip ") : strstr(line, " ip:");
    const char *pid = ip ? memrchr(line, '[', (size_t)(ip - line)) : NULL;
    struct match match;
    if (!pid || !pattern_match(&pattern, trace->arena, pid, &match))
        return LINE_UNRELATED;
    struct report *report = trace->report;
    const char *name = word_start(line, pid), *address = match.groups[3];
    report->process.pid = decimal_number(match.groups[1]);
    report->process.executable = name < pid ? arena_strndup(trace->arena, name, (size_t)(pid - name)) : NULL;
    trace_set_signal(trace, trap_signal(match.groups[2]), address ? arena_printf(trace->arena, "0x%s", address) : NULL);
    if (address)
        fault_describe(trace, hex_number(match.groups[6]), hex_number(match.groups[5]));
    struct frame frame = {.address = hex_number(match.groups[4])};
    uint64_t into = frame.address - hex_number(match.groups[10]);
    // After a wild jump, old kernels name the next mapping above it.
    if (into < hex_number(match.groups[11])) {
        frame.module = match.groups[8];
        frame.offset_base = match.groups[9] ? OFFSET_IN_FILE : OFFSET_IN_CODE_SEGMENT;
        frame.offset = (match.groups[9] ? hex_number(match.groups[9]) : into) - text_contains(match.groups[2], "int3");
    }
    trace_add_frame(trace, frame);
    return LINE_LAST;
}

const struct dialect kernel_dialect = {"segfault at |traps: ", 1, false, kernel_begin, NULL, NULL};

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
    static struct pattern pattern = {.text = "^faultline: in ((.+)\\+)?(0x[0-9a-f]+)( build-id ([0-9a-f]+))?$"};
    struct match match;
    if (strstr(line, "`faultline annotate` resolves"))
        return LINE_LAST;
    const char *place = strstr(line, "faultline: in ");
    if (!place || !pattern_match(&pattern, trace->arena, place, &match))
        return LINE_UNRELATED;
    uint64_t number = hex_number(match.groups[3]);
    trace_add_frame(trace,
                    match.groups[2]
                        ? (struct frame){.module = match.groups[2], .offset = number, .build_id = match.groups[5]}
                        : (struct frame){.address = number});
    return LINE_TAKEN;
}

const struct dialect bare_dialect = {"faultline: pid", 8, false, bare_begin, bare_next, NULL};

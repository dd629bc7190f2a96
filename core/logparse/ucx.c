// UCX's handler, which takes the place of Open MPI's where that uses UCX. Its frames have no prefix, so one trace takes
// those of all the ranks that write at once.
#include "core/base/path.h"
#include "core/base/signals.h"
#include "core/base/text.h"
#include "core/logparse/dialect.h"
#include "core/logparse/untangle.h"

#include <string.h>

enum { LEVELS_MAX = 64, RANKS_MAX = 256 };

struct fault {
    const char *host, *name, *address;
    int pid, code;
};

struct ranks {
    struct VECTOR_OF(struct fault) faults;
    struct frames levels[LEVELS_MAX];
    size_t ended, reported;
    struct frames *stacks; // once untangled
    bool is_whole;
};

static int code_of(const char *description)
{
    if (text_contains(description, "kill(2)") || text_contains(description, "sigqueue"))
        return SI_USER;
    if (text_contains(description, "Sent by the kernel"))
        return SI_KERNEL;
    return text_contains(description, "mapped") ? SEGV_MAPERR : SIGNAL_CODE_UNKNOWN;
}

// "[node1:4180 :0:4180] Caught signal 11 (Segmentation fault: address not mapped to object at address 0x4)"
static bool fault_read(struct trace *trace, struct ranks *ranks, const char *line)
{
    static struct pattern pattern = {.text = "\\[([^][ :]+):([0-9]+) *:[^]]*\\] Caught signal ([0-9]+) \\((.*)\\)$"};
    struct match match;
    if (!text_contains(line, "] Caught signal ") || !pattern_match(&pattern, trace->arena, line, &match))
        return false;
    trace->is_mixed |= ranks->faults.count == RANKS_MAX;
    VECTOR_PUSH(trace->arena, &ranks->faults,
                {match.groups[1], signal_name(trace->arena, decimal_number(match.groups[3])),
                 line_after(match.groups[4], " at address "), decimal_number(match.groups[2]),
                 code_of(match.groups[4])});
    return true;
}

// " 4  ./app(+0x1154) [0x55fcb850a154]", or where UCX has libbfd, " 1 0x0000000000001154 total()  /src/app.c:13".
static bool frame_read(struct trace *trace, struct ranks *ranks, const char *line)
{
    static struct pattern plain = {.text = "(^| )([0-9]+)  [^ ]+ \\[0x[0-9a-f]+\\]$"},
                          detailed = {.text = "(^| )([0-9]+) 0x[0-9a-f]{16} (.+)\\(\\)  (.+:[0-9]+)$"};
    struct match match;
    struct frame frame = {0};
    if (pattern_match(&detailed, trace->arena, line, &match)) {
        frame.function = text_equal(match.groups[3], "???") ? NULL : match.groups[3];
        if (!text_ends(match.groups[4], ":0"))
            frame_set_place(trace->arena, &frame, match.groups[4]);
    } else if (!pattern_match(&plain, trace->arena, line, &match)) {
        return false;
    } else if (!backtrace_frame_parse(trace->arena, line, &frame)) {
        frame = (struct frame){0};
    }
    int level = decimal_number(match.groups[2]);
    if (level < LEVELS_MAX)
        VECTOR_PUSH(trace->arena, &ranks->levels[level], frame);
    return true;
}

static enum line_fit ucx_next(struct trace *trace, const char *line)
{
    struct ranks *ranks = trace->state;
    if (text_ends(line, "=================================") && ranks->levels[0].count)
        return ++ranks->ended < ranks->faults.count ? LINE_TAKEN : LINE_LAST;
    bool is_taken =
        text_contains(line, "==== backtrace (tid:") || fault_read(trace, ranks, line) || frame_read(trace, ranks, line);
    return is_taken ? LINE_TAKEN : LINE_UNRELATED;
}

static enum line_fit ucx_begin(struct trace *trace, const char *line)
{
    trace->state = ARENA_NEW(trace->arena, struct ranks);
    return fault_read(trace, trace->state, line) ? LINE_TAKEN : LINE_UNRELATED;
}

// Nothing ties a stack to the line that announced it, so only what all the ranks have in common is known.
static struct fault common_fault(const struct ranks *ranks)
{
    struct fault common = ranks->faults.items[0];
    FOR_EACH (fault, &ranks->faults) {
        common.host = text_equal(fault->host, common.host) ? common.host : NULL;
        common.address = text_equal(fault->address, common.address) ? common.address : NULL;
        common.pid = fault->pid == common.pid ? common.pid : 0;
        if (!text_equal(fault->name, common.name) || (fault->code <= 0) != (common.code <= 0))
            common.name = NULL;
    }
    return common;
}

static void rank_describe(struct trace *trace, const struct frames *stack)
{
    const struct ranks *ranks = trace->state;
    struct report *report = trace->report;
    struct fault fault = common_fault(ranks);
    size_t start = 0;
    while (start < stack->count && stack->items[start].module &&
           text_starts(path_name(stack->items[start].module), "libucs.so"))
        start++;
    trace_start_stack(trace, &report_thread(report)->frames);
    for (size_t i = start; i < stack->count && stack->count > start + 1; i++) { // the first is only the trampoline
        if (i && text_equal(stack->items[i - 1].function, "__libc_start_main"))
            report->process.executable = stack->items[i].module;
        trace_add_frame(trace, stack->items[i]);
    }
    report->host = fault.host;
    report->process.pid = fault.pid;
    if (fault.name)
        trace_set_fault(trace, fault.name, fault.code, fault.address);
    else
        trace_announce(trace, ANNOUNCED_DEATH, NULL, NULL);
    report->has_unmarked_handler = true;
    if (!ranks->is_whole)
        report_thread(report)->cut_short = "the log's further frames are missing, or mixed with other ranks'";
    if (ranks->faults.count > 1)
        report_note(report, "%zu ranks wrote at once, and the log does not say which had this stack.",
                    ranks->faults.count);
}

static void ucx_finish(struct trace *trace)
{
    struct ranks *ranks = trace->state;
    size_t count = ranks->faults.count;
    if (trace->is_mixed)
        return;
    if (!ranks->stacks) {
        ranks->stacks = arena_alloc(trace->arena, count * sizeof *ranks->stacks);
        ranks->is_whole = stacks_untangle(trace->arena, ranks->levels, LEVELS_MAX, ranks->stacks, count);
    }
    rank_describe(trace, &ranks->stacks[ranks->reported++]);
    trace->has_more_reports = ranks->reported < count;
}

const struct dialect ucx_dialect = {"] Caught signal ", 200, true, ucx_begin, ucx_next, ucx_finish};

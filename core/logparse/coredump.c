// systemd-coredump's stacks, as coredumpctl and the journal show them. `number` counts the threads.
#include "core/base/path.h"
#include "core/base/signals.h"
#include "core/base/table.h"
#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <string.h>

enum { MODULES_MAX = 1024, SENDING_FRAMES_MAX = 5, PATIENCE_IN_STACKS = 8 };

static void signal_set(struct trace *trace, const char *number)
{
    const char *name = signal_name(trace->arena, decimal_number(number));
    trace_set_signal(trace, name ? name : "a signal", NULL);
}

// Newer versions first say which signal it was, in a message of its own.
static enum line_fit process_read(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "Process ([0-9]+) \\((.*)\\) of user [0-9]+ "
                                             "(dumped core\\.|terminated abnormally with signal ([0-9]+)/)"};
    struct report_process *process = &trace->report->process;
    struct match match;
    if (!text_contains(line, ") of user ") || !pattern_match(&pattern, trace->arena, line, &match))
        return LINE_UNRELATED;
    if (trace->number || (process->pid && process->pid != decimal_number(match.groups[1])))
        return LINE_UNRELATED;
    process->pid = decimal_number(match.groups[1]);
    process->executable = process->executable ? process->executable : match.groups[2];
    if (match.groups[4])
        signal_set(trace, match.groups[4]);
    return LINE_TAKEN;
}

static bool module_read(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "Module (.+) with build-id ([0-9a-f]+)$"};
    struct table *build_ids = trace->state;
    struct match match;
    if (!text_contains(line, "Module ") || trace->number)
        return false;
    if (build_ids->count < MODULES_MAX && pattern_match(&pattern, trace->arena, line, &match))
        *table_text_slot(trace->arena, build_ids, path_name(match.groups[1])) = (void *)match.groups[2];
    return true;
}

// The thread with the signal comes first.
static bool thread_heading_read(struct trace *trace, const char *line)
{
    const char *tid = line_after(line, "Stack trace of thread ");
    if (!tid)
        return false;
    struct thread *thread = trace_start_thread(trace, trace->number++ == 0);
    if (thread)
        thread->tid = decimal_number(tid);
    trace->patience = PATIENCE_IN_STACKS;
    return true;
}

// Older versions give no offset.
static bool frame_read(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "#([0-9]+) +(0x[0-9a-f]{16}) ([^ ]+) \\(([^()]+)\\)$"};
    struct match match;
    if (!strchr(line, '#') || !pattern_match(&pattern, trace->arena, line, &match) ||
        decimal_number(match.groups[1]) != trace->frame_count)
        return false;
    struct frame frame = {.address = hex_number(match.groups[2])};
    char *module = (char *)match.groups[4], *plus = strstr(module, " + 0x");
    if (plus)
        *plus = '\0';
    frame.function = text_equal(match.groups[3], "n/a") ? NULL : match.groups[3];
    frame.module = text_equal(module, "n/a") ? NULL : module;
    if (frame.module && plus) {
        frame.offset = hex_number(plus + strlen(" + ")) - (trace->frame_count > 0);
        frame.offset_base = OFFSET_FROM_FIRST_MAPPING;
        frame.build_id = *table_text_slot(trace->arena, trace->state, path_name(module));
    }
    trace_add_frame(trace, frame);
    return true;
}

static enum line_fit coredump_next(struct trace *trace, const char *line)
{
    const char *executable = line_after(line, " Executable: ");
    if (text_contains(line, "ELF object binary architecture: "))
        return LINE_LAST;
    if (executable && !trace->report->process.pid) {
        trace->report->process.executable = arena_strdup(trace->arena, executable);
        return LINE_TAKEN;
    }
    if (thread_heading_read(trace, line) || (trace->number && frame_read(trace, line)) || module_read(trace, line))
        return LINE_TAKEN;
    return process_read(trace, line);
}

static enum line_fit coredump_begin(struct trace *trace, const char *line)
{
    static struct pattern signal = {.text = " Signal: ([0-9]+) \\([A-Z0-9]+\\)$"};
    struct match match;
    trace->state = ARENA_NEW(trace->arena, struct table);
    trace_announce(trace, ANNOUNCED_CORE_DUMP, NULL, NULL);
    if (pattern_match(&signal, trace->arena, line, &match)) {
        signal_set(trace, match.groups[1]);
        return LINE_TAKEN;
    }
    if (thread_heading_read(trace, trace->previous_line))
        return frame_read(trace, line) ? LINE_TAKEN : LINE_UNRELATED;
    return process_read(trace, line);
}

static void coredump_finish(struct trace *trace)
{
    if (!trace->report->signal && frames_find(report_frames(trace->report), SENDING_FRAMES_MAX, "abort"))
        trace_set_signal(trace, "SIGABRT", NULL);
}

const struct dialect coredump_dialect = {
    "Signal: |) of user |#0  ", 40, false, coredump_begin, coredump_next, coredump_finish};

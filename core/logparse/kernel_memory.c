// The kernel's lines about a kill for lack of memory. They have no stack of the program's.
#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <stdlib.h>
#include <string.h>

enum { KIB_PER_MIB = 1024, KIB_DIGITS_MAX = 15 };

static int64_t kib_after(const char *line, const char *label)
{
    const char *number = line_after(line, label);
    return number && strspn(number, DIGITS) <= KIB_DIGITS_MAX ? strtoll(number, NULL, 10) : 0;
}

// "Out of memory: Killed process PID (app) total-vm:5000kB, anon-rss:4000kB, file-rss:4kB, shmem-rss:0kB"
static enum line_fit kill_begin(struct trace *trace, const char *line)
{
    static struct pattern pattern = {
        .text = "Killed process ([0-9]+) \\((.*)\\),? (UID [0-9]+, )?total-vm:[0-9]+kB, anon-rss:[0-9]{1,15}kB"};
    struct match match;
    if (!pattern_match(&pattern, trace->arena, line, &match))
        return LINE_UNRELATED;
    struct report *report = trace->report;
    int64_t kib = kib_after(line, "anon-rss:") + kib_after(line, "file-rss:") + kib_after(line, "shmem-rss:");
    report->process.pid = decimal_number(match.groups[1]);
    report->process.executable = match.groups[2];
    trace_set_signal(trace, "SIGKILL", NULL);
    report->seen.death = (struct seen_death){SEEN_IN_LOG, .peak_mib = KNOWN((kib + KIB_PER_MIB - 1) / KIB_PER_MIB),
                                             .is_of_control_group = text_contains(line, "Memory cgroup out of memory")};
    return LINE_LAST;
}

const struct dialect kernel_memory_dialect = {"kB, anon-rss:", 1, false, kill_begin, NULL, NULL};

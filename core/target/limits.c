#include "core/target/limits.h"

#include "core/base/path.h"
#include "core/base/text.h"
#include "core/target/proc.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

enum { OVERCOMMIT_GUESSES = 0, OVERCOMMIT_NEVER = 2, KIB = 1024 };
#define UNBOUNDED ((struct allowance){UINT64_MAX, 0})

// Of "unlimited" and "max" too.
static uint64_t bound_parse(const char *text)
{
    char *end = NULL;
    uint64_t bound = text ? strtoull(text, &end, 10) : 0;
    return text && end != text ? bound : UINT64_MAX;
}

static uint64_t soft_limit(const char *limits, const char *name)
{
    return bound_parse(text_after(strstr(limits, name), name));
}

static uint64_t status_number(struct arena *arena, int pid, const char *name)
{
    return strtoull(proc_status_field(arena, pid, name), NULL, 10);
}

// As far as this namespace shows them. That limit does not hold for root.
static struct allowance users_tasks(struct arena *arena, int pid, uint64_t bound)
{
    uint64_t user = status_number(arena, pid, "Uid");
    struct allowance tasks = {bound, 0};
    glob_t processes;
    if (!user || bound == UINT64_MAX || glob("/proc/[0-9]*", GLOB_NOSORT, NULL, &processes) != 0)
        return UNBOUNDED;
    for (size_t i = 0; i < processes.gl_pathc; i++) {
        SCOPED_ARENA(scratch);
        int other = (int)strtol(path_name(processes.gl_pathv[i]), NULL, 10);
        if (status_number(scratch, other, "Uid") == user)
            tasks.used += status_number(scratch, other, "Threads");
    }
    globfree(&processes);
    return tasks;
}

// That of the group, or of the one above it, that has the least room.
static struct allowance groups_tasks(struct arena *arena, int pid)
{
    const char *groups = proc_read(arena, "/proc/%d/cgroup", pid).text,
               *older = text_after(strstr(groups, ":pids:"), ":pids:");
    const char *path = older ? older : text_after(strstr(groups, "0::"), "0::");
    struct allowance tightest = UNBOUNDED;
    for (char *group = path ? arena_strndup(arena, path, strcspn(path, "\n")) : NULL, *last; group;
         group = last ? group : NULL) {
        const char *folder = arena_printf(arena, "/sys/fs/cgroup%s%s", older ? "/pids" : "", group);
        struct allowance own = {bound_parse(proc_read(arena, "%s/pids.max", folder).text),
                                strtoull(proc_read(arena, "%s/pids.current", folder).text, NULL, 10)};
        if (own.bound != UINT64_MAX &&
            (tightest.bound == UINT64_MAX || own.bound + tightest.used < tightest.bound + own.used))
            tightest = own;
        if ((last = strrchr(group, '/')))
            *last = '\0';
    }
    return tightest;
}

static uint64_t machine_bytes(const char *label)
{
    return (uint64_t)proc_number("/proc/meminfo", label) * KIB;
}

struct allowances process_allowances(struct target *target)
{
    SCOPED_ARENA(arena);
    int pid = target->pid;
    const char *limits = proc_read(arena, "/proc/%d/limits", pid).text;
    uint64_t overcommit = bound_parse(proc_read(arena, "/proc/sys/vm/overcommit_memory").text);
    struct allowance commitment = {machine_bytes("CommitLimit:"), machine_bytes("Committed_AS:")};
    struct allowance machine = {machine_bytes("MemTotal:") + machine_bytes("SwapTotal:"), 0};
    return (struct allowances){
        .address_space_peak = status_number(arena, pid, "VmPeak") * KIB,
        .address_space = {soft_limit(limits, "Max address space"), status_number(arena, pid, "VmSize") * KIB},
        .data = {soft_limit(limits, "Max data size"), status_number(arena, pid, "VmData") * KIB},
        .commitment = overcommit == OVERCOMMIT_NEVER ? commitment : UNBOUNDED,
        .machine = overcommit == OVERCOMMIT_GUESSES && machine.bound ? machine : UNBOUNDED,
        .mappings = {bound_parse(proc_read(arena, "/proc/sys/vm/max_map_count").text), target->mappings.count},
        .users_tasks = users_tasks(arena, pid, soft_limit(limits, "Max processes")),
        .groups_tasks = groups_tasks(arena, pid)};
}

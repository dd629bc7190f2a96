#include "core/supervise/memory_kills.h"

#include "core/base/clock.h"
#include "core/base/text.h"
#include "core/target/proc.h"

#include <stdlib.h>
#include <string.h>

// No count says who was killed, so the process must be large enough to have been chosen. The machine's takes in every
// container's kills, and speaks only for a death at the same moment.
enum { VICTIM_KIB_MIN = 8 << 10 };
#define POLL_SECONDS 0.25
#define SAME_MOMENT_SECONDS 1.5

// -1 if the file has none.
static int64_t count_read(const char *path)
{
    SCOPED_ARENA(arena);
    const char *line = path ? strstr(proc_read(arena, "%s", path).text, "\noom_kill ") : NULL;
    return line ? strtoll(line + strlen("\noom_kill "), NULL, 10) : -1;
}

// A container may have its own group mounted as the root, and yet be told the host's name for it.
static const char *group_file_find(struct arena *arena)
{
    static const struct {
        const char *line_start, *mount, *file;
    } versions[] = {{":memory:", "/sys/fs/cgroup/memory", "memory.oom_control"},
                    {"0::", "/sys/fs/cgroup", "memory.events"}};
    const char *groups = proc_read(arena, "/proc/self/cgroup").text;
    for (size_t i = 0; i < 2 * COUNT_OF(versions); i++) {
        const char *group = strstr(groups, versions[i / 2].line_start);
        if (!group)
            continue;
        group += strlen(versions[i / 2].line_start);
        const char *path = arena_printf(arena, "%s%.*s/%s", versions[i / 2].mount,
                                        i % 2 ? 0 : (int)strcspn(group, "\n"), group, versions[i / 2].file);
        if (count_read(path) >= 0)
            return path;
    }
    return NULL;
}

struct memory_kills memory_kills_start(struct arena *arena)
{
    const char *file = group_file_find(arena);
    return (struct memory_kills){file, count_read(file), count_read("/proc/vmstat"), .last_look = clock_now_seconds()};
}

static void machine_count_read(struct memory_kills *kills)
{
    int64_t count = count_read("/proc/vmstat");
    kills->last_look = clock_now_seconds();
    if (kills->last_look - kills->machine_rise > SAME_MOMENT_SECONDS)
        kills->unclaimed_in_machine = 0;
    if (count <= kills->in_machine)
        return;
    kills->unclaimed_in_machine += count - kills->in_machine;
    kills->in_machine = count;
    kills->machine_rise = kills->last_look;
}

void memory_kills_poll(struct memory_kills *kills)
{
    if (clock_now_seconds() - kills->last_look >= POLL_SECONDS)
        machine_count_read(kills);
}

bool memory_kills_claim(struct memory_kills *kills, uint64_t peak_kib)
{
    machine_count_read(kills);
    bool is_in_group = count_read(kills->group_file) > kills->in_group;
    if (peak_kib < VICTIM_KIB_MIN || (!is_in_group && !kills->unclaimed_in_machine))
        return false;
    kills->in_group += is_in_group;
    kills->unclaimed_in_machine -= kills->unclaimed_in_machine > 0;
    return true;
}

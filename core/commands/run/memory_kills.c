#include "core/commands/run/memory_kills.h"

#include "core/base/clock.h"
#include "core/commands/run/descendants.h"
#include "core/target/proc.h"

#include <stdlib.h>

enum { VICTIM_KIB_MIN = 8 << 10, SAME_MOMENT_NS = 100 * 1000 * 1000 };

static int64_t count_read(void)
{
    return proc_number("/proc/vmstat", "\noom_kill ");
}

struct memory_kills memory_kills_start(struct arena *arena)
{
    return (struct memory_kills){.arena = arena, .count = count_read()};
}

void memory_kills_poll(struct memory_kills *kills)
{
    SCOPED_ARENA(arena);
    int64_t count = count_read(), now = clock_now_ns();
    if (count <= kills->count)
        return;
    kills->unclaimed = (now - kills->rise_ns < SAME_MOMENT_NS ? kills->unclaimed : 0) + count - kills->count;
    kills->count = count;
    struct descendants tree = tree_list_with_ended(arena);
    FOR_EACH (process, &tree) {
        if (process_has_signal_in(process->pid, "ShdPnd", SIGKILL)) {
            VECTOR_PUSH(kills->arena, &kills->victims, {process_inner_id(process->pid), now});
            kills->unclaimed--;
        }
    }
    kills->rise_ns = clock_now_ns();
}

// When it was seen dying, or 0.
static int64_t victim_take(struct memory_kills *kills, int pid)
{
    int64_t seen_ns = 0;
    for (size_t i = kills->victims.count; i-- > 0;) {
        if (kills->victims.items[i].pid == pid) {
            seen_ns = kills->victims.items[i].seen_ns;
            kills->victims.items[i] = kills->victims.items[--kills->victims.count];
        }
    }
    return seen_ns;
}

bool memory_kills_claim(struct memory_kills *kills, const struct death *death)
{
    memory_kills_poll(kills);
    int64_t seen_ns = victim_take(kills, death->pid);
    if (death->peak_kib < VICTIM_KIB_MIN)
        return false;
    if (seen_ns) // a test may kill what is dead already
        return !death->killed_ns || death->killed_ns > seen_ns;
    bool was_reaped_at_once =
        kills->unclaimed > 0 && !death->killed_ns && llabs(death->noted_ns - kills->rise_ns) < SAME_MOMENT_NS;
    kills->unclaimed -= was_reaped_at_once;
    return was_reaped_at_once;
}

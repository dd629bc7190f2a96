#include "core/commands/why/holding.h"

#include "core/base/clock.h"
#include "core/base/text.h"
#include "core/commands/why/race_access.h"
#include "core/debuginfo/program.h"
#include "core/debuginfo/shared_places.h"
#include "core/target/proc.h"
#include "preload/wire/delays.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// These bound what a process can lose to the holds and to the traps.
enum { NS_PER_MS = 1000 * 1000, PICKED_NS = 100 * NS_PER_MS, PROVING_NS = 400 * NS_PER_MS, HITS_MAX = 3000 };
enum { ON_ACCESS, ON_STORE };
enum { GATHERING_NS = 30 * NS_PER_MS };
enum { LONG_HOLDS = 12, LONG_HOLD_NS = 12 * NS_PER_MS, INSPECTIONS_MAX = 6 };

struct holding {
    struct holding_run *run;
    int users, memory, hits, holds, inspections;
    int64_t left_ns, held_until_ns;
    struct task *held;
    struct racing_access held_access;
};

static void exec_see(void *context, struct task *task)
{
    SCOPED_ARENA(arena);
    struct holding_run *run = context;
    const char *program = process_executable(arena, task->tid);
    bool is_wanted = run->crash ? text_equal(program, run->crash->process.executable)
                                : program && !program_uses_ptrace(arena, program);
    struct holding *holding = task->state = is_wanted ? malloc(sizeof *holding) : NULL;
    if (holding)
        *holding = (struct holding){run, .users = 1, .memory = process_memory_open(task->tid),
                                    .left_ns = run->crash ? PROVING_NS : PICKED_NS};
}

static uint64_t entry_address(struct arena *arena, int tid)
{
    struct buffer vector = proc_read(arena, "/proc/%d/auxv", tid);
    Elf64_auxv_t entry;
    for (size_t at = 0; at + sizeof entry <= vector.length; at += sizeof entry) {
        memcpy(&entry, vector.text + at, sizeof entry);
        if (entry.a_type == AT_ENTRY)
            return entry.a_un.a_val;
    }
    return 0;
}

static void places_pick(struct task *task, uint64_t schedule)
{
    SCOPED_ARENA(arena);
    const char *path = arena_printf(arena, "/proc/%d/exe", task->tid);
    struct shared_places places = schedule % 3 ? (struct shared_places){0} : program_globals(arena, path);
    places =
        places.count ? places : program_accesses(arena, path, schedule_draw(schedule, UINT32_MAX, WATCHPOINT_COUNT));
    uint64_t entry = entry_address(arena, task->tid);
    for (uint64_t i = 0; entry && places.count && i < WATCHPOINT_COUNT; i++) {
        task->points[i] = places.items[schedule_draw(schedule, UINT32_MAX, i) % places.count];
        task->points[i].address += entry;
    }
}

// A process is left alone until it has threads.
static void thread_precede(struct task *parent)
{
    const struct holding *holding = parent->state;
    if (!holding || holding->hits > HITS_MAX || parent->points[0].address)
        return;
    const struct holding_run *run = holding->run;
    if (!run->crash) {
        places_pick(parent, run->schedule);
        return;
    }
    parent->points[ON_ACCESS] = (struct watchpoint){WATCH_ACCESSES, run->word.address, (unsigned)run->word.size};
    parent->points[ON_STORE] = (struct watchpoint){WATCH_STORES, run->word.address, (unsigned)run->word.size};
}

static void *holding_inherit(void *state, int child, bool shares_memory)
{
    struct holding *parents = state, *holding = shares_memory ? parents : malloc(sizeof *holding);
    if (holding && !shares_memory)
        *holding = (struct holding){parents->run, .memory = process_memory_open(child), .left_ns = parents->left_ns};
    if (holding)
        holding->users++;
    return holding;
}

static void holding_release(void *state)
{
    struct holding *holding = state;
    if (--holding->users)
        return;
    close(holding->memory);
    free(holding);
}

static void task_hold(struct holding *holding, struct task *task, int64_t duration)
{
    int64_t now = clock_now_ns(), from = holding->held_until_ns > now ? holding->held_until_ns : now;
    task->held_until_ns = now + duration;
    holding->holds++;
    if (task->held_until_ns > from) { // holds that overlap cost only once
        holding->left_ns -= task->held_until_ns - from;
        holding->held_until_ns = task->held_until_ns;
    }
}

static void race_prove(struct holding *holding, struct racing_access second)
{
    struct holding_run *run = holding->run;
    struct racing_access accesses[] = {holding->held_access, second};
    if (run->race[1] || !(accesses[0].is_store || second.is_store) || holding->inspections++ >= INSPECTIONS_MAX)
        return;
    for (size_t i = 0; i < COUNT_OF(accesses) && (!i || run->race[0]); i++)
        run->race[i] = racing_access_describe(run->crash, run->settings, holding->memory, &run->word, accesses[i]);
}

// A race that can happen only once needs a long hold, and a busy word many short ones.
static void word_see(struct holding *holding, struct task *task, bool is_store, uint64_t draw)
{
    const struct task *held = holding->held;
    struct racing_access access = {task->tid, is_store};
    if (held && held->tid == holding->held_access.tid && held->held_until_ns) {
        race_prove(holding, access);
    } else if (task->hit_count == 1 || draw % 4 != 0) {
        holding->held = task;
        holding->held_access = access;
        task_hold(holding, task, holding->holds < LONG_HOLDS ? LONG_HOLD_NS : schedule_delay_ns(draw));
    }
}

static void hits_see(struct task *task, unsigned hits)
{
    struct holding *holding = task->state;
    if (!holding || !hits)
        return;
    if (holding->hits++ > HITS_MAX || holding->left_ns <= 0) {
        holding->hits = HITS_MAX + 1;
        memset(task->points, 0, sizeof task->points);
        return;
    }
    uint64_t draw = schedule_draw(holding->run->schedule, task->number, ++task->hit_count);
    if (holding->run->crash)
        word_see(holding, task, hits >> ON_STORE & 1, draw);
    else if (hits & 1 && holding->run->schedule % 2) // one of many like threads would else always get through
        task_hold(holding, task, GATHERING_NS);
    else if (draw % 2)
        task_hold(holding, task, schedule_delay_ns(draw));
}

static bool is_done(void *context)
{
    return ((const struct holding_run *)context)->race[1];
}

const struct trace_client holding_client = {holding_release,
                                            .see_exec = exec_see,
                                            .inherit = holding_inherit,
                                            .see_hits = hits_see,
                                            .precede_thread = thread_precede,
                                            .is_done = is_done};

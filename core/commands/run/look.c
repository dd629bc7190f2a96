#include "core/commands/run/look.h"

#include "core/inspect/isolated.h"
#include "core/report/interpreter.h"
#include "core/report/json.h"
#include "core/target/proc.h"
#include "core/target/sleeper.h"

#include <stdlib.h>
#include <string.h>

// A thread that polls is sometimes caught awake.
enum { TIMES_RUNNING_MAX = 2 };

static uint64_t write_count_read(int tid)
{
    SCOPED_ARENA(arena);
    return (uint64_t)proc_number(arena_printf(arena, "/proc/%d/task/%d/io", tid, tid), "syscw:");
}

// A forked worker still has the frames of the test that made the pool, below its own.
static bool is_idle_worker(const struct report *report)
{
    FOR_EACH (frame, report_frames(report)) {
        if (frame->user && !report->has_stand_in)
            return false;
        if (frame_role(frame) == FRAME_AWAITS_WORK)
            return true;
    }
    return false;
}

// A struct look, and then the report.
static void look_pack(struct report *report, struct buffer *packed, void *argument)
{
    const struct live_job *job = argument;
    const struct thread *focus = report_thread(report);
    struct look look = {.is_deadlock = report->kind == KIND_DEADLOCK,
                        .has_test = report->test,
                        .is_in_users_code = report->culprit && !report->has_stand_in,
                        .merely_waits = report->seen.wait.system_call && !report->seen.wait.deadlocked_threads &&
                                        !focus->mutex_owner,
                        .tid = focus->tid,
                        .place = {.number = -1},
                        .write_count = write_count_read(focus->tid)};
    FOR_EACH (thread, &job->target->threads)
        if (thread->tid == focus->tid && focus->system_call)
            look.place = (struct waiting_call){.number = thread->system_call,
                                               .stack_pointer = thread->registers.values[REGISTER_SP]};
    buffer_add_bytes(packed, (const char *)&look, sizeof look);
    if (!report->expected && !is_idle_worker(report))
        json_finish(report_to_json(report), JSON_COMPACT, packed);
}

bool look_take(const struct settings *settings, const struct descendant *process, struct look *look,
               struct error *error)
{
    SCOPED_ARENA(arena);
    struct buffer packed = buffer_in(arena);
    if (!live_process_inspect(
            (struct live_job){settings, process->pid, process->age, look_pack, .is_traced = process->is_traced},
            &packed, error))
        return false;
    look_drop(look);
    memcpy(look, packed.text, sizeof *look);
    look->merely_waits &= process->has_children;
    look->json = packed.length > sizeof *look ? strdup(packed.text + sizeof *look) : NULL;
    return true;
}

// A runner prints something between two tests, even if both sleep at the same depth.
void look_check(struct look *look)
{
    SCOPED_ARENA(arena);
    if (!look->json || look->is_deadlock)
        return;
    struct waiting_call now = waiting_call_read(look->tid);
    uint64_t write_count = write_count_read(look->tid);
    if (!process_executable(arena, look->tid)) { // the thread has ended, alone or with its process
        look->times_seen_running = 0;
        return;
    }
    bool was_asleep = look->place.number >= 0, is_asleep = now.number >= 0;
    look->times_seen_running = was_asleep && !is_asleep ? look->times_seen_running + 1 : 0;
    bool sleeps_elsewhere = is_asleep && (!was_asleep || now.stack_pointer != look->place.stack_pointer);
    if (sleeps_elsewhere || look->times_seen_running >= TIMES_RUNNING_MAX || write_count != look->write_count)
        look_drop(look);
}

void look_drop(struct look *look)
{
    free(look->json);
    *look = (struct look){0};
}

struct report *look_report(struct arena *arena, const struct look *look)
{
    return look->json ? report_parse(arena, look->json, strlen(look->json), &(struct error){0}) : NULL;
}

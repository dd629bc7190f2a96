#include "core/supervise/look.h"

#include "core/base/path.h"
#include "core/base/text.h"
#include "core/inspect/isolated.h"
#include "core/inspect/passes.h"
#include "core/report/json.h"
#include "core/target/proc.h"
#include "core/target/process.h"
#include "core/target/sleeper.h"

#include <stdlib.h>
#include <string.h>

// A thread that polls is sometimes caught awake.
enum { TIMES_RUNNING_MAX = 2, ANCESTORS_MAX = 1000 };

// Its functions run in a worker.
struct sitting {
    const struct settings *settings;
    struct descendant process;
    struct target *target;
};

static struct report *sitting_inspect(void *argument, struct error *error)
{
    (void)error;
    const struct sitting *sitting = argument;
    struct inspection inspection = inspection_open(sitting->target, sitting->settings);
    double tenths = (double)(int64_t)(sitting->process.age * 10);
    return passes_report(&inspection, tenths / 10);
}

static bool sitting_run(struct sitting sitting, void (*pack)(struct report *, struct buffer *, void *),
                        struct buffer *packed, struct error *error)
{
    SCOPED_ARENA(arena);
    sitting.target = process_attach(arena, sitting.process.pid, error);
    return sitting.target &&
           isolated_run((struct isolated_job){sitting_inspect, pack, &sitting}, sitting.settings, packed, error);
}

static uint64_t write_count_read(int tid)
{
    SCOPED_ARENA(arena);
    const char *line = strstr(proc_read(arena, "/proc/%d/task/%d/io", tid, tid).text, "syscw:");
    return line ? strtoull(line + strlen("syscw:"), NULL, 10) : 0;
}

static bool frame_is_of_pool(const struct frame *frame)
{
    return frame_is_python(frame) &&
           (text_contains(frame->file, "/multiprocessing/") || text_contains(frame->file, "/concurrent/futures/") ||
            text_contains(frame->file, "/loky/"));
}

// A forked worker still has the frames of the test that made the pool, below its own.
static bool is_idle_worker(const struct report *report)
{
    FOR_EACH (frame, report_frames(report)) {
        if (frame->user)
            return false;
        if (frame_is_of_pool(frame) && text_ends(frame->function, "_bootstrap"))
            return true;
    }
    return false;
}

// A struct look, and then the report.
static void look_pack(struct report *report, struct buffer *packed, void *argument)
{
    const struct sitting *sitting = argument;
    const struct thread *focus = report_thread(report);
    struct look look = {.is_deadlock = report->kind == KIND_DEADLOCK,
                        .has_test = report->test,
                        .is_in_users_code = report->culprit && !report->evidence.has_stand_in,
                        .merely_waits = sitting->process.has_children && report->evidence.system_call &&
                                        !report->evidence.deadlocked_threads && !focus->mutex_owner,
                        .tid = focus->tid,
                        .place = {.number = -1},
                        .write_count = write_count_read(focus->tid)};
    FOR_EACH (thread, &sitting->target->threads)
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
    if (!sitting_run((struct sitting){settings, *process, NULL}, look_pack, &packed, error))
        return false;
    look_drop(look);
    memcpy(look, packed.text, sizeof *look);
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

// That thread waits in the shim.
static const struct frames *killing_frames(const struct report *report)
{
    FOR_EACH (thread, &report->threads)
        FOR_EACH (frame, &thread->frames)
            if (frame->module && text_starts(path_name(frame->module), "libfaultline."))
                return &thread->frames;
    return report_frames(report);
}

// One byte: whether it is a runner.
static void killer_pack(struct report *report, struct buffer *packed, void *argument)
{
    (void)argument;
    bool is_users = false, is_time_limit = false, ends_pool = false;
    FOR_EACH (frame, killing_frames(report)) {
        is_users |= frame->user && !report->evidence.has_stand_in;
        is_time_limit |= frame_is_python(frame) && text_ends(frame->file, "/subprocess.py") &&
                         text_among(frame->function, "run call");
        ends_pool |= frame_is_of_pool(frame);
    }
    buffer_repeat(packed, (char)(!report->test && !ends_pool && (!is_users || is_time_limit)), 1);
}

static bool is_ancestor(int ancestor, int pid)
{
    for (int count = 0; pid > 1 && count < ANCESTORS_MAX; count++)
        if ((pid = process_parent(pid)) == ancestor)
            return true;
    return false;
}

bool killer_is_runner(const struct settings *settings, int killer, int victim)
{
    SCOPED_ARENA(arena);
    const char *program = process_executable(arena, killer);
    if (!program || !is_ancestor(killer, victim) ||
        text_among(path_name(program), "sh dash bash zsh ksh mksh fish busybox"))
        return false;
    struct buffer packed = buffer_in(arena);
    return sitting_run((struct sitting){settings, {.pid = killer}, NULL}, killer_pack, &packed, &(struct error){0}) &&
           packed.text[0];
}

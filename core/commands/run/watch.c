#include "core/commands/run/watch.h"

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/commands/run/killer.h"
#include "core/commands/run/look.h"
#include "core/report/store.h"
#include "core/target/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KILL_ROUNDS_MAX = 100, STATUS_UNKNOWN = -1, NS_PER_MS = 1000 * 1000 };
enum { POLL_NS = 100 * NS_PER_MS, ALARM_LEAD_NS = 300 * NS_PER_MS };

// What has ended a process, or is about to. A later one outranks an earlier.
enum ender { ENDER_UNKNOWN, ENDER_TEST, ENDER_WATCHDOG, ENDER_RUNNER, ENDER_TIMEOUT };

struct alarm {
    int pid;
    int64_t due_ns;
    bool is_tests_own, has_had_look;
};

struct suspect {
    struct descendant process;
    int handle, status;
    double next_look;
    struct look look;
    enum ender ender;
    bool is_death_told; // by a parent with the shim, which would have told of its own kill too
    bool is_deadlock_told, is_reported;
    const char *saved_deadlock; // its file in report-dir
};

struct watch {
    struct intake *intake;
    const struct settings *settings;
    struct VECTOR_OF(struct suspect *) suspects;
    struct VECTOR_OF(struct alarm) alarms;
    struct VECTOR_OF(struct look) timed_out_tests; // in processes that have gone on
    int64_t last_poll_ns;
    const char *trouble; // why the first look that failed did so
};

static void watch_release(void *argument)
{
    struct watch *watch = argument;
    FOR_EACH (suspect, &watch->suspects)
        look_drop(&(*suspect)->look);
    FOR_EACH (look, &watch->timed_out_tests)
        look_drop(look);
}

struct watch *watch_create(struct intake *intake)
{
    struct watch *watch =
        arena_copy(intake->arena, &(struct watch){.intake = intake, .settings = intake->settings}, sizeof *watch);
    arena_defer(intake->arena, watch_release, watch);
    return watch;
}

// See RUN_WATCH_VARIABLE.
static void marker_set(const struct watch *watch, int victim, bool is_present)
{
    SCOPED_ARENA(arena);
    const char *path = arena_printf(arena, "%s/%d", watch->intake->folder.path, victim);
    if (is_present)
        descriptor_defer_close(arena, open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    else
        unlink(path);
}

// The latest with that id.
static struct suspect *suspect_find(const struct watch *watch, int pid)
{
    for (size_t i = watch->suspects.count; i-- > 0;)
        if (watch->suspects.items[i]->process.pid == pid)
            return watch->suspects.items[i];
    return NULL;
}

static struct suspect *suspect_for(struct watch *watch, const struct descendant *process)
{
    struct suspect *suspect = suspect_find(watch, process->pid);
    if (!suspect || suspect->process.start_ticks != process->start_ticks) {
        suspect = *VECTOR_PUSH(watch->intake->arena, &watch->suspects, ARENA_NEW(watch->intake->arena, struct suspect));
        *suspect = (struct suspect){.handle = (int)syscall(SYS_pidfd_open, process->pid, 0), .status = STATUS_UNKNOWN};
    }
    suspect->process = *process;
    return suspect;
}

// A runner's SIGKILL of ourselves must not lose it.
static void deadlock_tell(struct watch *watch, struct suspect *suspect)
{
    SCOPED_ARENA(arena);
    const struct settings *settings = watch->settings;
    struct report *report = look_report(arena, &suspect->look);
    if (!report || suspect->is_deadlock_told)
        return;
    suspect->is_deadlock_told = true;
    if (settings->report_dir && !watch->intake->is_for_why)
        suspect->saved_deadlock = arena_strdup(
            watch->intake->arena, store_save(report, settings->report_dir, settings->max_reports, &(struct error){0}));
    intake_announce(watch->intake, report);
}

static void suspect_look(struct watch *watch, struct suspect *suspect)
{
    struct error error = {0};
    if (look_take(watch->settings, &suspect->process, &suspect->look, &error) || error.code == ESRCH)
        return;
    if (!watch->trouble)
        watch->trouble = arena_strdup(watch->intake->arena, error.message);
}

// Linux 6.15 and later tell the holder of a pidfd how a process ended, also if its parent has no shim.
static int status_from_handle(int handle)
{
    enum { INFO_EXIT = 1 << 3 };
    struct {
        uint64_t mask, cgroup;
        uint32_t ids[11];
        int32_t exit_code;
    } info = {.mask = INFO_EXIT};
    return ioctl(handle, _IOWR(0xff, 11, info), &info) == 0 && (info.mask & INFO_EXIT) ? info.exit_code
                                                                                       : STATUS_UNKNOWN;
}

static void statuses_fetch(struct watch *watch)
{
    FOR_EACH (entry, &watch->suspects) {
        struct suspect *suspect = *entry;
        bool is_gone = suspect->handle >= 0 && kill(suspect->process.pid, 0) != 0;
        if (suspect->status == STATUS_UNKNOWN && suspect->handle >= 0)
            suspect->status = status_from_handle(suspect->handle);
        if (suspect->status == 0 && suspect->ender != ENDER_TIMEOUT)
            look_drop(&suspect->look);
        if (suspect->handle >= 0 && (suspect->status != STATUS_UNKNOWN || is_gone)) {
            close(suspect->handle);
            suspect->handle = -1;
            marker_set(watch, suspect->process.pid, false);
        }
    }
}

static struct alarm *alarm_of(const struct watch *watch, int pid)
{
    FOR_EACH (alarm, &watch->alarms)
        if (alarm->pid == pid)
            return alarm;
    return NULL;
}

static void suspect_poll(struct watch *watch, struct suspect *suspect)
{
    const struct descendant *process = &suspect->process;
    double period = watch->settings->hang_after > 1 ? watch->settings->hang_after : 1;
    struct alarm *alarm = alarm_of(watch, process->pid);
    if (alarm && alarm->has_had_look && clock_now_ns() < alarm->due_ns + ALARM_LEAD_NS)
        return;
    if (alarm && !alarm->has_had_look && clock_now_ns() >= alarm->due_ns - ALARM_LEAD_NS &&
        clock_now_ns() < alarm->due_ns) {
        suspect_look(watch, suspect);
        alarm->has_had_look = true;
        return;
    }
    if (process->age < suspect->next_look) {
        if (suspect->ender != ENDER_RUNNER)
            look_check(&suspect->look);
        return;
    }
    suspect->next_look = process->age + period;
    if (suspect->ender != ENDER_TEST) // a server may take long to shut down
        suspect->ender = ENDER_UNKNOWN;
    if (process->has_children && process_only_waits(process->pid))
        look_drop(&suspect->look);
    else
        suspect_look(watch, suspect);
    if (suspect->look.is_deadlock)
        deadlock_tell(watch, suspect);
    marker_set(watch, process->pid, true);
    marker_set(watch, -getpgid(process->pid), true);
}

// pytest-timeout fails the test from its handler, and goes on with the next.
static void alarm_end(struct watch *watch, struct alarm *alarm, int64_t time_ns)
{
    struct suspect *suspect = suspect_find(watch, alarm->pid);
    if (suspect && alarm->has_had_look && time_ns >= alarm->due_ns && !alarm->is_tests_own && suspect->look.has_test) {
        VECTOR_PUSH(watch->intake->arena, &watch->timed_out_tests, suspect->look);
        suspect->look = (struct look){0};
    }
    *alarm = watch->alarms.items[--watch->alarms.count];
}

// Any notice that one was called off has come by then.
static void due_alarms_end(struct watch *watch, int64_t before_ns)
{
    for (size_t i = watch->alarms.count; i-- > 0;)
        if (watch->alarms.items[i].due_ns < before_ns)
            alarm_end(watch, &watch->alarms.items[i], before_ns);
}

void watch_poll(struct watch *watch, double run_seconds)
{
    SCOPED_ARENA(arena);
    if (run_seconds < watch->settings->hang_after || clock_now_ns() - watch->last_poll_ns < POLL_NS)
        return;
    due_alarms_end(watch, watch->last_poll_ns);
    struct descendants tree = tree_list(arena);
    FOR_EACH (process, &tree)
        if (process->age >= watch->settings->hang_after)
            suspect_poll(watch, suspect_for(watch, process));
    statuses_fetch(watch);
    watch->last_poll_ns = clock_now_ns();
}

static void runners_kill_precede(struct watch *watch, struct suspect *suspect)
{
    suspect_look(watch, suspect);
    suspect->ender = ENDER_RUNNER;
    suspect->next_look = suspect->process.age + watch->settings->hang_after + 1;
}

// `victim` is as kill takes it. A killer of 0 stands for a runner.
static void kill_precede(struct watch *watch, int killer, int victim, bool is_awaited)
{
    SCOPED_ARENA(arena);
    struct descendants tree = is_awaited ? tree_list(arena) : (struct descendants){0};
    struct suspect *named = suspect_find(watch, victim);
    const struct suspect *sender = suspect_find(watch, killer);
    bool only_passes_on = sender && sender->ender == ENDER_TEST; // as `timeout` does when it is killed itself
    if (named && named->ender == ENDER_UNKNOWN)
        named->ender = ENDER_TEST;
    FOR_EACH (process, &tree) {
        bool is_hit = victim < 0 ? getpgid(process->pid) == -victim : process->pid == victim;
        if (!is_hit || process->pid == killer || process->age < watch->settings->hang_after)
            continue;
        struct suspect *suspect = suspect_for(watch, process);
        if (suspect->ender >= ENDER_RUNNER)
            continue;
        if (!killer || (!only_passes_on && killer_is_runner(watch->settings, killer, process->pid)))
            runners_kill_precede(watch, suspect);
        else
            suspect->ender = ENDER_TEST;
    }
    if (is_awaited)
        marker_set(watch, victim, false);
}

void watch_precede_kill(struct watch *watch, int pid)
{
    if (watch->settings->hang_after > 0)
        kill_precede(watch, 0, pid, true);
}

void watch_note(struct watch *watch, const struct wire_notice *notice)
{
    struct suspect *suspect = suspect_find(watch, notice->pid);
    struct alarm *alarm = alarm_of(watch, notice->pid);
    if (notice->type == NOTICE_KILL)
        kill_precede(watch, notice->parent, notice->pid, notice->flags & NOTICE_IS_AWAITED);
    if (notice->type == NOTICE_DEATH && suspect && !suspect->is_death_told) {
        suspect->status = notice->status;
        suspect->is_death_told = true;
    }
    if (notice->type == NOTICE_WATCHDOG_EXIT && suspect && suspect->look.has_test)
        suspect->ender = ENDER_WATCHDOG;
    if (notice->type == NOTICE_TIMER && alarm)
        alarm_end(watch, alarm, notice->time_ns);
    if (notice->type == NOTICE_TIMER && notice->number && notice->number < INT32_MAX)
        VECTOR_PUSH(watch->intake->arena, &watch->alarms,
                    {notice->pid, notice->time_ns + (int64_t)notice->number * NS_PER_MS,
                     notice->flags & NOTICE_IN_TEST_CALL, false});
}

void watch_end_all(struct watch *watch)
{
    SCOPED_ARENA(arena);
    struct descendants tree = tree_list(arena);
    FOR_EACH (process, &tree) {
        struct suspect *suspect = suspect_for(watch, process);
        look_drop(&suspect->look);
        suspect_look(watch, suspect);
        suspect->ender = ENDER_TIMEOUT;
    }
    // Orphans come to us, so none escapes by forking meanwhile.
    for (int round = 0; round < KILL_ROUNDS_MAX && (tree = tree_list(arena)).count; round++, usleep(1000))
        FOR_EACH (process, &tree)
            kill(process->pid, SIGKILL);
}

// A crash has its own report, and an interrupt is the user's doing. Criterion's time limit is a SIGPROF.
static bool suspect_was_killed(const struct suspect *suspect)
{
    bool is_known = suspect->is_death_told || (suspect->ender == ENDER_RUNNER && suspect->status != STATUS_UNKNOWN);
    int signal = is_known && WIFSIGNALED(suspect->status) ? WTERMSIG(suspect->status) : 0;
    return signal == SIGKILL || signal == SIGTERM || signal == SIGALRM || signal == SIGPROF || signal == SIGXCPU;
}

// A command that succeeds has expected whatever was ended.
static bool suspect_is_stuck(const struct suspect *suspect, bool has_command_failed)
{
    if (!suspect->look.json)
        return false;
    if (suspect->ender == ENDER_TIMEOUT)
        return true;
    if (suspect->look.is_deadlock)
        return has_command_failed || suspect->status != STATUS_UNKNOWN || kill(suspect->process.pid, 0) == 0;
    return has_command_failed && suspect->ender != ENDER_TEST &&
           (suspect->ender == ENDER_WATCHDOG || suspect_was_killed(suspect));
}

// One that is stuck in the user's code.
static bool has_stuck_descendant(const struct watch *watch, const struct suspect *parent, bool has_command_failed)
{
    FOR_EACH (entry, &watch->suspects) {
        const struct suspect *child = *entry;
        if (child->process.parent == parent->process.pid && child->process.start_ticks >= parent->process.start_ticks &&
            ((suspect_is_stuck(child, has_command_failed) && child->look.is_in_users_code) ||
             has_stuck_descendant(watch, child, has_command_failed)))
            return true;
    }
    return false;
}

static void look_add(struct watch *watch, const struct look *look, bool is_saved)
{
    SCOPED_ARENA(arena);
    struct report *report = look_report(arena, look);
    if (report)
        intake_add(watch->intake, report, is_saved);
}

void watch_conclude(struct watch *watch, bool has_command_failed)
{
    statuses_fetch(watch);
    due_alarms_end(watch, clock_now_ns());
    if (watch->trouble && has_command_failed)
        complain("hangs cannot be reported: %s", watch->trouble);
    FOR_EACH (look, &watch->timed_out_tests)
        if (has_command_failed)
            look_add(watch, look, false);
    FOR_EACH (entry, &watch->suspects) {
        struct suspect *suspect = *entry;
        bool waits_for_another =
            suspect->look.merely_waits &&
            (!suspect->look.is_in_users_code || has_stuck_descendant(watch, suspect, has_command_failed));
        suspect->is_reported = suspect_is_stuck(suspect, has_command_failed) && !waits_for_another;
        if (suspect->is_reported)
            look_add(watch, &suspect->look, suspect->saved_deadlock);
        else if (suspect->saved_deadlock) // it has ended well after all
            unlink(suspect->saved_deadlock);
    }
}

void watch_acquit(struct watch *watch, int pid)
{
    struct suspect *suspect = suspect_find(watch, pid);
    if (suspect && !suspect->look.is_deadlock)
        look_drop(&suspect->look);
}

bool watch_has_reported(const struct watch *watch, int pid)
{
    const struct suspect *suspect = suspect_find(watch, pid);
    return suspect && suspect->is_reported;
}

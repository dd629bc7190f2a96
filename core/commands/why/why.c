#include "core/commands/why/why.h"

#include "core/base/clock.h"
#include "core/commands/why/experiments.h"
#include "core/commands/why/tries.h"
#include "core/render/output.h"
#include "core/trace/watchpoints.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

// The first new cause that has a word to watch, else the first crash.
static struct report *crash_choose(const struct causes *causes)
{
    struct report *first = NULL;
    FOR_EACH (cause, &causes->list) {
        struct report *report = (*cause)->example;
        if (report->word && !(*cause)->known)
            return report;
        first = first || !report->signal || report->kind == KIND_UNREPORTED || report->kind == KIND_KILLED ||
                        (*cause)->known
                    ? first
                    : report;
    }
    return first;
}

static void unreported_crashes_trace(struct inquiry *inquiry, struct intake *intake, bool has_broken_pipe)
{
    struct catch catch = {
        .arena = intake->causes->arena, .settings = inquiry->settings, .wants_broken_pipe = has_broken_pipe};
    enum trace_result result = inquiry_rerun_bare(inquiry, &catch_client, &catch);
    blind_spots_fill(intake, &catch.reports,
                     result == TRACE_FINISHED ? "it did not crash again, or ran below a debugger or a sanitizer"
                                              : rerun_failure_reason(result));
    if (has_broken_pipe && !catch.reports.count)
        complain("%s died of SIGPIPE, and a traced run did not show where", inquiry->command[0]);
}

static void crash_explain(struct inquiry *inquiry, struct report *crash)
{
    struct notes first_notes = crash->notes;
    inquiry->crash = crash;
    if (crash->clues && crash->clues->caught) { // the first run was guarded
        inquiry->memory_error = crash;
        inquiry->is_error_the_cause = true;
    }
    inquiry->is_answered = inquiry->memory_error || report_has_fact(crash, FACT_DEAD_FRAME);
    if (inquiry->settings->tries > 1)
        race_seek(inquiry);
    // A race that has damaged the heap does so in another way each time.
    inquiry->is_answered |= inquiry->race[1] && inquiry->is_race_tied && (!crash->word || crash->word->is_allocators);
    experiments_run(inquiry);
    race_tell(inquiry);
    FOR_EACH (note, &first_notes) // a later run's report may have taken its place, and those leave no core
        if (note->kind == NOTE_KERNEL_CORE)
            report_add_note(crash, *note);
}

// With `guard`, the first run has seen no read before a block.
static void quiet_run_follow(struct inquiry *inquiry, struct intake *intake)
{
    if (inquiry->settings->guard)
        block_starts_guard(inquiry);
    if (inquiry->memory_error) {
        report_note(inquiry->memory_error, "The report is of a second run, which had a guard before each block.");
        intake_add(intake, inquiry->memory_error, false);
    } else if (!intake->causes->list.count && !inquiry->has_schedules) {
        fputs("faultline why: the command did not crash\n", stderr);
    }
}

static void origin_drop(struct report *report, enum role role)
{
    struct origin *origin = report_origin(report, role);
    if (origin)
        memmove(origin, origin + 1,
                (size_t)(report->origins.items + --report->origins.count - origin) * sizeof *origin);
}

// An earlier test of the word is news only if another thread has stored to it, and a proved race needs no hints.
static void idle_origins_drop(struct report *report)
{
    const struct origin *stored = report_origin(report, ROLE_STORED);
    if (!stored || !stored->thread)
        origin_drop(report, ROLE_CHECKED);
    if (report_origin(report, ROLE_RACED))
        origin_drop(report, ROLE_SHARING);
}

static struct ending tries_stand_in(struct intake *intake, void *inquiry)
{
    return tries_conduct(inquiry, intake);
}

static bool first_run_follow(struct intake *intake, const struct ending *ending, void *argument)
{
    struct inquiry *inquiry = argument;
    struct report *crash = crash_choose(intake->causes);
    bool may_rerun = !ending->was_signalled_through_us && !ending->timed_out && !inquiry->is_interrupted;
    if (!inquiry->has_try_failed)
        inquiry_limit_time(inquiry);
    inquiry->randomisation_error = randomisation_turn_off() ? 0 : errno;
    input_stop(&inquiry->input);
    if (ending->was_signalled_through_us)
        descendants_kill();
    if (may_rerun && crash)
        crash_explain(inquiry, crash);
    if (may_rerun && !inquiry->is_interrupted && (blind_spots_exist(intake) || ending->is_of_broken_pipe))
        unreported_crashes_trace(inquiry, intake, ending->is_of_broken_pipe);
    if (may_rerun && !crash && !inquiry->is_interrupted && !WIFSIGNALED(ending->status))
        quiet_run_follow(inquiry, intake);
    bool is_saved = !intake->has_failed_to_save;
    FOR_EACH (cause, &intake->causes->list) {
        idle_origins_drop((*cause)->example);
        report_drop_clues((*cause)->example);
        is_saved &= output_save(inquiry->settings, (*cause)->example);
    }
    return is_saved;
}

enum run_result why_run(char **command, const struct settings *settings, struct ending *ending)
{
    struct inquiry inquiry = {.command = command, .settings = settings, .start = clock_now_seconds()};
    sigprocmask(SIG_SETMASK, NULL, &inquiry.mask);
    if (!input_start(settings->arena, &inquiry.input))
        return RUN_FAILED;
    inquiry.own_preload = arena_strdup(settings->arena, getenv("LD_PRELOAD"));
    inquiry.has_schedules = settings->tries > 1 || settings->schedule;
    struct run_sequel sequel = {first_run_follow, &inquiry, inquiry.has_schedules ? tries_stand_in : NULL};
    enum run_result result = tree_run(command, settings, &sequel, ending);
    if (inquiry.tries_made && (inquiry.has_try_failed || !(inquiry.is_interrupted || ending->timed_out)))
        tries_sum_up(&inquiry);
    input_stop(&inquiry.input);
    return result;
}

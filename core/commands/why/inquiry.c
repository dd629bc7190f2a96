#include "core/commands/why/inquiry.h"

#include "core/base/clock.h"
#include "core/base/text.h"
#include "core/commands/run/descendants.h"
#include "core/commands/run/preload.h"
#include "core/commands/why/holding.h"
#include "core/commands/why/stuck.h"
#include "core/report/json.h"
#include "core/target/proc.h"
#include "preload/wire/delays.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

struct collection {
    struct arena *arena;
    struct report_list *reports;
};

static void report_collect(const struct wire_notice *notice, struct report *report, void *argument)
{
    (void)notice;
    struct collection *collection = argument;
    struct report *kept = report ? report_copy(collection->arena, report) : NULL;
    if (kept)
        VECTOR_PUSH(collection->arena, collection->reports, kept);
}

const char *rerun_failure_reason(enum trace_result result)
{
    switch (result) {
    case TRACE_DENIED:
        return ptrace_scope() > 1 ? "ptrace is denied here (see kernel.yama.ptrace_scope)"
                                  : "ptrace is denied here (in a container, add --cap-add SYS_PTRACE)";
    case TRACE_NO_WATCHPOINTS:
        return "this machine has no hardware watchpoints";
    case TRACE_EXCLUSIVE_ACCESS:
        return "the word is changed by exclusive loads and stores, which a watchpoint keeps from succeeding";
    case TRACE_INTERRUPTED:
        return "a later run was interrupted";
    case TRACE_NOT_STARTED:
        return "another run could not be prepared";
    default:
        return "a later run took too long, as it does when a watched word is written very often";
    }
}

const char *rerun_difference(const struct report *crash, const struct report_list *reports)
{
    const char *difference = "a later run did not crash";
    FOR_EACH (report, reports) {
        if (text_equal((*report)->fingerprint, crash->fingerprint))
            return NULL;
        if ((*report)->kind != KIND_ERROR)
            difference = "a later run crashed elsewhere";
    }
    return difference;
}

void descendants_kill(void)
{
    SCOPED_ARENA(arena);
    struct descendants tree = tree_list(arena);
    FOR_EACH (process, &tree)
        kill(process->pid, SIGKILL);
}

struct preparation {
    const struct inquiry *inquiry;
    struct strings variables; // "NAME=value"
};

static void rerun_prepare(const void *argument)
{
    const struct preparation *preparation = argument;
    struct rlimit core;
    if (getrlimit(RLIMIT_CORE, &core) == 0) // the first run's stays
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, core.rlim_max});
    FOR_EACH (variable, &preparation->variables)
        putenv((char *)*variable);
    silence_apply(&preparation->inquiry->silence);
    sigprocmask(SIG_SETMASK, &preparation->inquiry->mask, NULL);
}

static bool is_stuck(void *watch)
{
    return stuck_check(watch);
}

// Sleeps at locks cannot part two plain accesses, so some schedules hold threads at a few of them too. The first ones
// do not, since the later experiments need the watchpoints for themselves.
static bool schedule_holds_threads(uint64_t schedule)
{
    enum { FIRST_WITH_HOLDS = 24 };
    return schedule >= FIRST_WITH_HOLDS && schedule % 4 != 1;
}

static struct rerun_result command_rerun(struct inquiry *inquiry, struct arena *arena, const struct rerun *rerun,
                                         struct strings variables)
{
    struct rerun_result result = {.ending = TRACE_NOT_STARTED};
    bool is_first = inquiry->has_schedules && !inquiry->tries_made && !inquiry->input.is_terminal;
    if (!is_first && !input_replay(&inquiry->input))
        return result;
    if (rerun->purpose)
        fprintf(stderr, "faultline why: running the command again %s, without its output\n", rerun->purpose);
    struct holding_run holding = {rerun->schedule ? *rerun->schedule : inquiry->schedule,
                                  .settings = inquiry->settings};
    bool holds = !rerun->client && inquiry->has_watchpoints && schedule_holds_threads(holding.schedule);
    double timeout = inquiry->settings->timeout;
    struct stuck_watch watch = {arena, inquiry->settings, .deadline = timeout > 0 ? clock_now_seconds() + timeout : 0};
    inquiry->silence = silence_start(rerun->output);
    inquiry->tries_left--;
    result.ending = command_trace(&(struct trace_request){
        inquiry->command, holds ? &holding_client : rerun->client, holds ? &holding : rerun->context, rerun_prepare,
        &(struct preparation){inquiry, variables}, inquiry->seconds, inquiry->has_schedules ? is_stuck : NULL, &watch,
        .is_untraced = inquiry->has_schedules && !holds && !rerun->client, .forwards_signal = inquiry->has_schedules,
        .status = &result.status});
    silence_stop(&inquiry->silence);
    input_stop(&inquiry->input);
    inquiry->is_interrupted |= result.ending == TRACE_INTERRUPTED;
    if (result.ending == TRACE_INTERRUPTED || (inquiry->has_schedules && result.ending == TRACE_TOO_SLOW) ||
        watch.report)
        descendants_kill();
    if (watch.report)
        VECTOR_PUSH(arena, &result.reports, watch.report);
    result.is_stuck = watch.report;
    result.was_held = holds;
    return result;
}

// Each site once. Of a busy one only the last blocks are guarded, which are those nearest to the crash.
static void suspects_print(struct buffer *plan, const struct block_names *suspects)
{
    enum { LAST_BLOCKS = 100000 };
    FOR_EACH (suspect, suspects) {
        const char *site = arena_printf(plan->arena, " %" PRIx64 ":", suspect->site);
        uint64_t skipped = suspect->count > LAST_BLOCKS ? suspect->count - LAST_BLOCKS : 0;
        if (!text_contains(plan->text, site))
            buffer_printf(plan, "%s%" PRIx64, site, suspect->count ? skipped : suspect->number);
    }
}

static bool guard_variables_add(const struct inquiry *inquiry, struct arena *arena, const struct rerun *rerun,
                                struct strings *variables)
{
    struct settings guarded = *inquiry->settings;
    guarded.guard = true;
    const char *preload = preload_list(&guarded);
    if (!preload)
        return false;
    struct buffer plan = buffer_in(arena);
    buffer_printf(&plan, RUN_GUARD_VARIABLE "=%c", (char)rerun->placement);
    if (rerun->suspects)
        suspects_print(&plan, rerun->suspects);
    VECTOR_PUSH(arena, variables, plan.text);
    VECTOR_PUSH(arena, variables, arena_printf(arena, "LD_PRELOAD=%s", preload));
    VECTOR_PUSH(arena, variables, "FAULTLINE_GUARD=on");
    VECTOR_PUSH(arena, variables, "FAULTLINE_HEAP=on");
    // With suspects, the stacks must stay as they were when those were named.
    if (rerun->placement != WIRE_PLACE_NOWHERE && !rerun->suspects && !getenv(GUARD_ALLOCATOR_VARIABLE))
        VECTOR_PUSH(arena, variables, GUARD_ALLOCATOR_VARIABLE "=" GUARD_ALLOCATOR_VALUE);
    return true;
}

struct rerun_result inquiry_run_once(struct inquiry *inquiry, struct arena *arena, const struct rerun *rerun)
{
    SCOPED_ARENA(scratch);
    struct run_folder folder;
    struct strings variables = {0};
    if (!run_folder_create(scratch, &folder) ||
        (rerun->placement && !guard_variables_add(inquiry, scratch, rerun, &variables)))
        return (struct rerun_result){.ending = TRACE_NOT_STARTED};
    // Each folder's name is as long as the others, and each schedule's number, so the stack stays where it was.
    VECTOR_PUSH(scratch, &variables, arena_printf(scratch, RUN_FOLDER_VARIABLE "=%s", folder.path));
    if (inquiry->has_schedules)
        VECTOR_PUSH(scratch, &variables,
                    arena_printf(scratch, RUN_SCHEDULE_VARIABLE "=%010" PRIu64,
                                 rerun->schedule ? *rerun->schedule : inquiry->schedule));
    if (inquiry->settings->save_core) // only of the first crash
        VECTOR_PUSH(scratch, &variables,
                    inquiry->crash || inquiry->has_try_failed ? "FAULTLINE_SAVE_CORE=no" : "FAULTLINE_SAVE_CORE=on");
    if (rerun->folder)
        *rerun->folder = folder.path;
    struct rerun_result result = command_rerun(inquiry, arena, rerun, variables);
    run_folder_drain(&folder, report_collect, &(struct collection){arena, &result.reports});
    return result;
}

static bool has_answer(const struct report *crash, const struct rerun_result *result)
{
    FOR_EACH (report, &result->reports)
        if ((*report)->clues && (*report)->clues->caught)
            return true;
    return result->ending != TRACE_FINISHED || !rerun_difference(crash, &result->reports);
}

struct rerun_result inquiry_rerun(struct inquiry *inquiry, struct arena *arena, const struct rerun *rerun)
{
    enum { REPEATS_MAX = 40 };
    struct rerun_result result = inquiry_run_once(inquiry, arena, rerun);
    struct rerun again = *rerun;
    again.purpose = NULL;
    // An experiment changes the timing too, so every other attempt has a fresh schedule.
    for (uint64_t i = 0;
         i < REPEATS_MAX && inquiry->tries_left > 0 && inquiry->crash && !has_answer(inquiry->crash, &result); i++) {
        uint64_t schedule = i % 2 ? i / 2 + 1 : inquiry->schedule;
        again.schedule = &schedule;
        result = inquiry_run_once(inquiry, arena, &again);
    }
    return result;
}

void inquiry_limit_time(struct inquiry *inquiry)
{
    enum { SLOWDOWN_MAX = 10, SPARE_SECONDS = 30 };
    inquiry->seconds = (clock_now_seconds() - inquiry->start) * SLOWDOWN_MAX + SPARE_SECONDS;
}

enum trace_result inquiry_rerun_bare(struct inquiry *inquiry, const struct trace_client *client, void *context)
{
    SCOPED_ARENA(arena);
    struct strings variables = {0};
    VECTOR_PUSH(arena, &variables,
                arena_printf(arena, "LD_PRELOAD=%s", inquiry->own_preload ? inquiry->own_preload : ""));
    return command_rerun(inquiry, arena, &(struct rerun){"under a tracer", .client = client, .context = context},
                         variables)
        .ending;
}

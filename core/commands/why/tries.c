#include "core/commands/why/tries.h"

#include "core/attribute/attribute.h"
#include "core/base/clock.h"
#include "core/base/signals.h"
#include "core/base/text.h"
#include "core/debuginfo/program.h"
#include "core/diagnose/diagnose.h"
#include "core/report/known.h"
#include "core/report/rerun.h"
#include "core/trace/watchpoints.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    EXIT_STUCK = 124,
    SAMPLES = 10,
    SAMPLES_MIN = 3,
    SAMPLING_SECONDS = 20,
    CANDIDATES_MAX = 6,
    LOOKING_SECONDS = 2
};

struct attempt {
    struct rerun_result result;
    struct capture output;
    bool has_failed;
};

// A cause that is known or expected is not what the user is after.
static bool has_new_cause(const struct settings *settings, const struct report_list *reports)
{
    SCOPED_ARENA(arena);
    struct causes causes = {.arena = arena};
    FOR_EACH (report, reports) {
        analyze_expectation(*report, settings);
        if (!(*report)->expected && (*report)->kind != KIND_ERROR)
            causes_add(&causes, *report, 0);
    }
    bool is_read = !settings->known || known_read(&causes, settings->known, &(struct error){0});
    return is_read ? causes_count_new(&causes) : causes.list.count;
}

PRINTF_LIKE(1) static void progress_show(const char *format, ...)
{
    if (!isatty(STDERR_FILENO))
        return;
    va_list arguments;
    va_start(arguments, format);
    fputs("\r\033[K", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
}

static struct attempt attempt_make(struct inquiry *inquiry, struct arena *arena, uint64_t schedule, bool keeps_output)
{
    struct attempt attempt = {.output = keeps_output ? capture_open(arena) : (struct capture){0}};
    struct rerun rerun = {.schedule = &schedule, .output = keeps_output ? &attempt.output : NULL};
    attempt.result = inquiry_run_once(inquiry, arena, &rerun);
    int status = attempt.result.status;
    bool is_unreported = !attempt.result.reports.count && WIFSIGNALED(status) && signal_is_crash(WTERMSIG(status));
    // A watchpoint in a thread that blocks SIGTRAP makes the kernel drop the program's handler for it.
    bool is_our_doing = attempt.result.was_held && WIFSIGNALED(status) && WTERMSIG(status) == SIGTRAP;
    FOR_EACH (report, &attempt.result.reports)
        is_our_doing |= attempt.result.was_held && (*report)->signal && text_equal((*report)->signal->name, "SIGTRAP");
    if (is_our_doing)
        return (struct attempt){.output = attempt.output};
    attempt.has_failed = is_unreported || has_new_cause(inquiry->settings, &attempt.result.reports);
    return attempt;
}

static struct rate rate_measure(struct inquiry *inquiry, uint64_t schedule)
{
    struct rate rate = {.schedule = schedule};
    int tries_left = inquiry->tries_left;
    double deadline = clock_now_seconds() + SAMPLING_SECONDS;
    while (rate.runs < SAMPLES && (rate.runs < SAMPLES_MIN || clock_now_seconds() < deadline) &&
           !inquiry->is_interrupted) {
        SCOPED_ARENA(arena);
        progress_show("faultline why: measuring how often it fails again, run %d of %d", rate.runs + 1, SAMPLES);
        rate.failures += attempt_make(inquiry, arena, schedule, false).has_failed;
        rate.runs += !inquiry->is_interrupted;
    }
    inquiry->tries_left = tries_left;
    return rate;
}

// The first schedule that fails may have done so by luck. A third of the tries that are left go to finding a better
// one.
static void schedule_choose(struct inquiry *inquiry, uint64_t first)
{
    struct rate best = rate_measure(inquiry, first);
    int candidates = 1, reserve = inquiry->tries_left * 2 / 3;
    for (uint64_t next = first + 1; best.failures * 4 < best.runs * 3 && candidates < CANDIDATES_MAX &&
                                    inquiry->tries_left > reserve && !inquiry->is_interrupted;
         next++) {
        SCOPED_ARENA(arena);
        progress_show("faultline why: looking for a schedule that fails more often");
        if (!attempt_make(inquiry, arena, next, false).has_failed)
            continue;
        struct rate other = rate_measure(inquiry, next);
        best = other.failures * best.runs > best.failures * other.runs ? other : best;
        candidates++;
    }
    // The best of several samples flatters its schedule.
    inquiry->rate = candidates > 1 ? rate_measure(inquiry, best.schedule) : best;
    inquiry->schedule = best.schedule;
}

static struct ending attempt_adopt(struct inquiry *inquiry, struct intake *intake, const struct attempt *attempt)
{
    progress_show("%s", "");
    capture_show(&attempt->output);
    FOR_EACH (report, &attempt->result.reports)
        intake_add(intake, *report, false);
    intake->has_hidden_failure = attempt->has_failed && !attempt->result.reports.count;
    struct ending ending = {.status = attempt->result.status, .timed_out = attempt->result.ending == TRACE_TOO_SLOW};
    if (ending.timed_out)
        ending.status = 0;
    if (attempt->result.is_stuck)
        ending.status = W_EXITCODE(EXIT_STUCK, 0);
    ending.was_signalled_through_us = inquiry->is_interrupted;
    return ending;
}

struct ending tries_conduct(struct inquiry *inquiry, struct intake *intake)
{
    const struct settings *settings = inquiry->settings;
    const char *program = program_find(intake->arena, inquiry->command[0]);
    const char *interpreter = program ? program_interpreter(intake->arena, program) : NULL;
    if (!program || access(program, X_OK) != 0 || (interpreter && access(interpreter, X_OK) != 0))
        return (struct ending){.exec_error = program ? errno : ENOENT};
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    signal(SIGCHLD, SIG_DFL);
    inquiry->randomisation_error = randomisation_turn_off() ? 0 : errno;
    inquiry->has_watchpoints = watchpoint_probe() == TRACE_FINISHED;
    inquiry->seconds = settings->timeout > 0 ? settings->timeout + LOOKING_SECONDS : INT32_MAX;
    inquiry->tries_left = settings->tries > 1 ? settings->tries : 1;
    inquiry->schedule = (uint64_t)settings->schedule;
    struct attempt first = {0};
    while (inquiry->tries_left > 0 && !inquiry->is_interrupted) {
        SCOPED_ARENA(scratch);
        uint64_t schedule = settings->schedule ? inquiry->schedule : (uint64_t)inquiry->tries_made;
        progress_show("faultline why: try %d of %d", inquiry->tries_made + 1,
                      inquiry->tries_made + inquiry->tries_left);
        inquiry->start = clock_now_seconds();
        struct attempt attempt = attempt_make(inquiry, inquiry->tries_made ? scratch : intake->arena, schedule, true);
        first = inquiry->tries_made++ ? first : attempt;
        inquiry->other_endings += attempt.result.status != first.result.status && !inquiry->is_interrupted;
        if (!attempt.has_failed && attempt.result.ending != TRACE_TOO_SLOW && !inquiry->is_interrupted)
            continue;
        inquiry->has_try_failed = attempt.has_failed;
        inquiry_limit_time(inquiry);
        struct ending ending = attempt_adopt(inquiry, intake, &attempt);
        if (attempt.has_failed && !settings->schedule)
            schedule_choose(inquiry, schedule);
        progress_show("%s", "");
        return ending;
    }
    return attempt_adopt(inquiry, intake, &first);
}

void tries_sum_up(const struct inquiry *inquiry)
{
    SCOPED_ARENA(arena);
    const struct rate *rate = &inquiry->rate;
    if (!inquiry->has_try_failed) {
        fprintf(stderr, "faultline why: the command did not crash or deadlock in %d %s", inquiry->tries_made,
                inquiry->tries_made == 1 ? "try" : "tries");
        if (inquiry->other_endings)
            fprintf(stderr, ", but %d ended with another status than the first", inquiry->other_endings);
        fputs("\n", stderr);
        return;
    }
    fprintf(stderr, "\nfaultline why: it failed on try %d.", inquiry->tries_made);
    struct strings command = {0};
    for (char **word = inquiry->command; *word; word++)
        VECTOR_PUSH(arena, &command, *word);
    const char *again = why_command(arena, &command, command_may_be_shown(&command, inquiry->settings));
    const char *option = rate->schedule ? arena_printf(arena, " --schedule %" PRIu64, rate->schedule) : "";
    if (rate->runs && !rate->failures)
        fprintf(stderr, " Its schedule did not fail in %d more runs, so check a fix with --tries.", rate->runs);
    else if (rate->runs)
        fprintf(stderr, " This failed in %d of %d more runs:\n    faultline why%s%s", rate->failures, rate->runs,
                option, text_after(again, "faultline why"));
    fputs("\n", stderr);
}

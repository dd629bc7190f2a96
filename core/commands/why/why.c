#include "core/commands/why/why.h"

#include "core/base/clock.h"
#include "core/base/text.h"
#include "core/commands/run/descendants.h"
#include "core/commands/why/blind_spots.h"
#include "core/commands/why/input.h"
#include "core/commands/why/verdict.h"
#include "core/render/output.h"
#include "core/report/json.h"
#include "core/target/proc.h"
#include "core/trace/watchpoints.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

// A watched run may take this many times as long as the first, and then some.
enum { SLOWDOWN_MAX = 10, SPARE_SECONDS = 30 };

struct inquiry {
    char **command;
    const struct settings *settings;
    struct input input;
    struct silence silence;
    sigset_t mask;
    const char *own_preload; // before ours was added, or NULL
    double start;
    int randomisation_error; // an errno, if it could not be turned off
};

struct collection {
    struct arena *arena;
    struct report_list reports;
};

static void report_collect(const struct wire_notice *notice, struct report *report, void *argument)
{
    (void)notice;
    struct collection *collection = argument;
    struct report *kept = report ? report_copy(collection->arena, report) : NULL;
    if (kept)
        VECTOR_PUSH(collection->arena, &collection->reports, kept);
}

static const char *denial_reason(void)
{
    return ptrace_scope() > 1 ? "ptrace is denied here (see kernel.yama.ptrace_scope)" : "ptrace is denied here";
}

static void trace_failure_note(struct report *crash, enum trace_result result)
{
    if (result == TRACE_DENIED)
        verdict_refuse(crash, "%s", denial_reason());
    else if (result == TRACE_NO_WATCHPOINTS)
        verdict_refuse(crash, "this machine has no hardware watchpoints");
    else if (result == TRACE_EXCLUSIVE_ACCESS)
        verdict_refuse(crash,
                       "the word is changed by exclusive loads and stores, which a watchpoint keeps from succeeding");
    else if (result == TRACE_INTERRUPTED)
        verdict_refuse(crash, "the watched run was interrupted");
    else
        verdict_refuse(crash, "the watched run took too long, as it does when the word is written very often");
}

static void descendants_kill(void)
{
    SCOPED_ARENA(arena);
    struct descendants tree = tree_list(arena);
    FOR_EACH (process, &tree)
        kill(process->pid, SIGKILL);
}

static void rerun_prepare(const void *argument)
{
    const struct inquiry *inquiry = argument;
    struct rlimit core;
    if (getrlimit(RLIMIT_CORE, &core) == 0) // the first run's stays
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, core.rlim_max});
    silence_apply(&inquiry->silence);
    sigprocmask(SIG_SETMASK, &inquiry->mask, NULL);
}

static enum trace_result rerun_trace(struct inquiry *inquiry, const struct trace_client *client, void *context,
                                     double seconds)
{
    inquiry->silence = silence_start();
    enum trace_result result =
        command_trace(&(struct trace_request){inquiry->command, client, context, rerun_prepare, inquiry, seconds});
    silence_stop(&inquiry->silence);
    input_stop(&inquiry->input);
    if (result == TRACE_INTERRUPTED)
        descendants_kill();
    return result;
}

struct repetition {
    const struct report *report;
    const struct watched_crash *watched;
};

// The process of the watched run that has crashed in the same way. Without one, the crash has its note.
static struct repetition repetition_find(struct report *crash, const struct report_list *reports,
                                         const struct watched_run *run)
{
    static const char *const reasons[] = {"the second run did not crash", "the second run crashed elsewhere",
                                          "the second run crashed at another address"};
    size_t closest = 0;
    FOR_EACH (entry, reports) {
        const struct report *report = *entry;
        bool is_same = text_equal(report->fingerprint, crash->fingerprint);
        size_t closeness = is_same ? 2 : report->kind != KIND_ERROR;
        closest = closeness > closest ? closeness : closest;
        FOR_EACH (watched, &run->crashes)
            if (is_same && report->word && (!crash->word->address || report->word->address == crash->word->address) &&
                watched->pid == report->process.pid)
                return (struct repetition){report, watched};
    }
    verdict_refuse(crash, "%s", reasons[closest]);
    return (struct repetition){0};
}

static struct repetition run_watch(struct inquiry *inquiry, struct report *crash, double seconds, bool watches_loads)
{
    struct arena *arena = crash->arena;
    SCOPED_ARENA(scratch);
    struct run_folder folder;
    if (!run_folder_create(scratch, &folder) || !input_replay(&inquiry->input)) {
        verdict_refuse(crash, "another run could not be prepared");
        return (struct repetition){0};
    }
    struct watched_run *run = ARENA_NEW(arena, struct watched_run);
    *run = (struct watched_run){arena, inquiry->settings, crash, watches_loads, folder.path, {0}};
    const char *purpose = !crash->word->address ? "to see where the value is read from"
                          : watches_loads       ? "to see which store was read"
                                                : "under a watchpoint";
    setenv(RUN_FOLDER_VARIABLE, folder.path, 1); // as long as the first's, so that the stack stays where it was
    fprintf(stderr, "faultline why: running the command again %s, without its output\n", purpose);
    enum trace_result result = rerun_trace(inquiry, &history_client, run, seconds);
    if (result != TRACE_FINISHED) {
        trace_failure_note(crash, result);
        return (struct repetition){0};
    }
    struct collection collection = {.arena = arena};
    run_folder_drain(&folder, report_collect, &collection);
    struct repetition again = repetition_find(crash, &collection.reports, run);
    if (!again.report && inquiry->input.is_terminal)
        report_note(crash, "What is typed at a terminal is not replayed. If the command reads any, pipe that in.");
    return again;
}

static bool may_watch(const struct inquiry *inquiry, struct report *crash)
{
    const struct watched_word *word = crash->word;
    enum trace_result probe = TRACE_FINISHED;
    if (!word)
        verdict_refuse(crash, "this crash could not be traced to a word in memory");
    else if (!watchpoint_fits(word->address, word->size))
        verdict_refuse(crash, "the word is not aligned, as a watchpoint needs it to be");
    else if (inquiry->randomisation_error)
        verdict_refuse(crash, "address randomisation cannot be turned off here (%s)",
                       strerror(inquiry->randomisation_error));
    else if ((probe = watchpoint_probe()) != TRACE_FINISHED)
        trace_failure_note(crash, probe);
    else
        return true;
    return false;
}

// Takes a run, if the crash has not left the word's address.
static bool word_locate(struct inquiry *inquiry, struct report *crash, double seconds)
{
    if (crash->word->address)
        return true;
    const struct report *again = run_watch(inquiry, crash, seconds, false).report;
    if (!again)
        return false;
    if (!again->word->address || again->word->value != crash->word->value) {
        verdict_refuse(crash, "the second run did not show where the value was read from");
        return false;
    }
    crash->word = again->word;
    // Only with its address could the word's block be found.
    const struct origin *allocated = report_origin(again, ROLE_ALLOCATED);
    if (allocated && !report_origin(crash, ROLE_ALLOCATED))
        VECTOR_PUSH(crash->arena, &crash->origins, *allocated);
    return may_watch(inquiry, crash);
}

static void crash_explain(struct inquiry *inquiry, struct report *crash, double seconds)
{
    bool is_explained = report_has_fact(crash, FACT_DOUBLE_FREE) || report_has_fact(crash, FACT_INVALID_FREE);
    if ((is_explained && !crash->word) || !may_watch(inquiry, crash) || !word_locate(inquiry, crash, seconds))
        return;
    struct repetition again = run_watch(inquiry, crash, seconds, false);
    if (again.report && verdict_needs_loads(crash, again.watched)) {
        again = run_watch(inquiry, crash, seconds, true);
        if (again.report && !again.watched->was_loaded) {
            verdict_refuse(crash, "the bad value was not read from the word that was watched");
            return;
        }
    }
    if (again.report)
        verdict_give(crash, again.report, again.watched, inquiry->settings->values);
}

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

// Without the shim, since the tracer sees every signal first.
static void unreported_crashes_trace(struct inquiry *inquiry, struct intake *intake, double seconds)
{
    struct catch catch = {.arena = intake->causes->arena, .settings = inquiry->settings};
    if (!input_replay(&inquiry->input)) {
        blind_spots_fill(intake, &catch.reports, "another run could not be prepared");
        return;
    }
    setenv("LD_PRELOAD", inquiry->own_preload ? inquiry->own_preload : "", 1);
    fputs("faultline why: running the command again under a tracer, without its output\n", stderr);
    enum trace_result result = rerun_trace(inquiry, &catch_client, &catch, seconds);
    blind_spots_fill(intake, &catch.reports,
                     result == TRACE_DENIED     ? denial_reason()
                     : result == TRACE_FINISHED ? "it did not crash again, or ran below a debugger or a sanitizer"
                                                : "the traced run was interrupted, or took too long");
}

static bool first_run_follow(struct intake *intake, const struct ending *ending, void *argument)
{
    struct inquiry *inquiry = argument;
    struct report *crash = crash_choose(intake->causes);
    double seconds = (clock_now_seconds() - inquiry->start) * SLOWDOWN_MAX + SPARE_SECONDS;
    bool may_rerun = !ending->was_signalled_through_us && !ending->timed_out;
    input_stop(&inquiry->input);
    if (ending->was_signalled_through_us)
        descendants_kill();
    if (may_rerun && crash)
        crash_explain(inquiry, crash, seconds);
    if (may_rerun && blind_spots_exist(intake))
        unreported_crashes_trace(inquiry, intake, seconds);
    bool is_saved = !intake->has_failed_to_save;
    FOR_EACH (cause, &intake->causes->list) {
        (*cause)->example->word = NULL;
        is_saved &= output_save(inquiry->settings, (*cause)->example);
    }
    return is_saved;
}

enum run_result why_run(char **command, struct settings *settings, struct ending *ending)
{
    struct inquiry inquiry = {.command = command, .settings = settings, .start = clock_now_seconds()};
    sigprocmask(SIG_SETMASK, NULL, &inquiry.mask);
    if (!input_start(settings->arena, &inquiry.input))
        return RUN_FAILED;
    if (!randomisation_turn_off())
        inquiry.randomisation_error = errno;
    inquiry.own_preload = arena_strdup(settings->arena, getenv("LD_PRELOAD"));
    settings->heap = true;
    setenv("FAULTLINE_HEAP", "on", 1);
    enum run_result result = tree_run(command, settings, &(struct run_sequel){first_run_follow, &inquiry}, ending);
    input_stop(&inquiry.input);
    return result;
}

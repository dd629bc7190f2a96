#include "core/inspect/passes.h"

#include "core/attribute/attribute.h"
#include "core/base/worker.h"
#include "core/diagnose/diagnose.h"
#include "core/observe/blame/assertion.h"
#include "core/observe/blame/bad_value.h"
#include "core/observe/blame/dead_frame.h"
#include "core/observe/blame/merged_call.h"
#include "core/observe/blame/receiver.h"
#include "core/observe/blame/trail.h"
#include "core/observe/blame/word.h"
#include "core/observe/calls.h"
#include "core/observe/exception/exception.h"
#include "core/observe/fault/fault.h"
#include "core/observe/heap/heap.h"
#include "core/observe/helper/conduct.h"
#include "core/observe/helper/helper_message.h"
#include "core/observe/identity.h"
#include "core/observe/kernel_core.h"
#include "core/observe/sharing/contested.h"
#include "core/observe/surroundings/surroundings.h"
#include "core/observe/threads.h"
#include "core/observe/values/values.h"
#include "core/privacy/mask.h"
#include "core/runtime/glibc/messages.h"
#include "core/runtime/runtime.h"
#include "core/runtime/shim/records.h"

// What a report is about.
enum { CRASH = 1, ERROR = 2, HANG = 4, LOG = 8, ANY = CRASH | ERROR | HANG | LOG };

enum stage { FIND_CULPRIT, COMPLETE };

// A pass has one of the three functions: it needs the target, the settings, or the report alone.
struct pass {
    enum stage stage;
    unsigned reports;
    void (*examine)(struct examination *examination);
    void (*analyze)(struct report *report, const struct settings *settings);
    void (*conclude)(struct report *report);
    const char *subject; // makes it a step of the worker's, which may be skipped, with a note that says what for
};

static void settings_problems_note(struct report *report, const struct settings *settings)
{
    FOR_EACH (problem, &settings->problems)
        report_note(report, "%s", *problem);
}

static void secrets_mask(struct examination *examination)
{
    report_mask(examination->report, &examination->secrets);
}

static void busy_loop_values_examine(struct examination *examination)
{
    if (examination->report->seen.wait.system_call)
        return;
    analyze_frame_sources(examination->report, examination->settings);
    examine_values(examination);
}

static void exception_values_examine(struct examination *examination)
{
    if (!examination->fate)
        return;
    analyze_frame_sources(examination->report, examination->settings);
    examine_values(examination);
}

// clang-format off
static const struct pass passes[] = {
    {FIND_CULPRIT, CRASH | ERROR | HANG, .examine = examine_interpreter, .subject = "an interpreter"},
    {FIND_CULPRIT, CRASH | ERROR | HANG, .examine = examine_process},
    {FIND_CULPRIT, CRASH | ERROR | HANG, .examine = examine_first_thread},
    {FIND_CULPRIT, CRASH,                .examine = examine_fault},
    {FIND_CULPRIT, CRASH,                .examine = examine_failure, .subject = "a message or an exception"},
    {FIND_CULPRIT, ERROR,                .examine = examine_exception, .subject = "the exception"},
    {FIND_CULPRIT, CRASH,                .examine = examine_guard, .subject = "the guarded heap"},
    {FIND_CULPRIT, CRASH | ERROR,        .examine = examine_origins, .subject = "origins"},
    {FIND_CULPRIT, HANG,                 .examine = examine_other_threads, .subject = "the other threads"},
    {FIND_CULPRIT, HANG,                 .examine = examine_waits, .subject = "mutexes"},
    {FIND_CULPRIT, HANG,                 .examine = examine_exclusions, .subject = "exclusions"},
    {FIND_CULPRIT, ANY,                  .analyze = analyze_frames},
    {FIND_CULPRIT, CRASH | ERROR,        .examine = examine_conduct, .subject = "functions that only report"},
    {FIND_CULPRIT, HANG,                 .conclude = analyze_waits},
    {FIND_CULPRIT, HANG,                 .examine = examine_focus_thread},
    {FIND_CULPRIT, LOG,                  .conclude = glibc_message_read},
    {FIND_CULPRIT, LOG,                  .conclude = diagnose}, // a log's kind bears on its culprit
    {FIND_CULPRIT, ANY,                  .analyze = analyze_culprit},
    {FIND_CULPRIT, CRASH | ERROR,        .conclude = observe_calls},
    {FIND_CULPRIT, CRASH | ERROR,        .conclude = diagnose},
    {FIND_CULPRIT, CRASH,                .examine = secrets_mask},

    {COMPLETE,     CRASH,                .examine = examine_bad_value, .subject = "the faulting expression"},
    {COMPLETE,     CRASH,                .examine = examine_receiver, .subject = "the object of a method"},
    {COMPLETE,     CRASH,                .examine = examine_guard, .subject = "the guarded heap"}, // with the value's pointer
    {COMPLETE,     CRASH,                .analyze = analyze_frame_sources, .subject = "the callers' source"},
    {COMPLETE,     CRASH,                .examine = examine_values, .subject = "values"},
    {COMPLETE,     ERROR,                .examine = exception_values_examine, .subject = "values"},
    {COMPLETE,     HANG,                 .examine = busy_loop_values_examine, .subject = "values"},
    {COMPLETE,     CRASH,                .examine = examine_trail_arguments},
    {COMPLETE,     CRASH | ERROR,        .examine = examine_helper_message, .subject = "a helper's message"},
    {COMPLETE,     CRASH | ERROR,        .examine = examine_heap_history, .subject = "the heap history"},
    {COMPLETE,     CRASH,                .examine = examine_freed_pointer, .subject = "the pointer that was freed"},
    {COMPLETE,     CRASH,                .examine = examine_lifetimes, .subject = "objects that are not alive"},
    {COMPLETE,     CRASH,                .examine = examine_dead_frame},
    {COMPLETE,     CRASH,                .examine = examine_merged_call, .subject = "calls that were merged"},
    {COMPLETE,     CRASH,                .examine = examine_assertion, .subject = "the assertion's value"},
    {COMPLETE,     CRASH | ERROR,        .examine = examine_other_threads, .subject = "the other threads"},
    {COMPLETE,     CRASH | ERROR | HANG, .examine = examine_test, .subject = "the test's name"},
    {COMPLETE,     CRASH,                .examine = examine_word, .subject = "the word that was overwritten"},
    {COMPLETE,     CRASH,                .examine = examine_contested_words, .subject = "words that threads may share"},
    {COMPLETE,     CRASH,                .examine = examine_earlier_check, .subject = "an earlier check"},
    {COMPLETE,     CRASH,                .examine = examine_layouts, .subject = "types that differ"},
    {COMPLETE,     CRASH,                .examine = examine_duplicates, .subject = "symbols that are defined twice"},
    {COMPLETE,     CRASH,                .examine = examine_unloaded_library, .subject = "an unloaded library"},
    {COMPLETE,     CRASH,                .examine = examine_target_flags, .subject = "the compiler's flags"},
    {COMPLETE,     CRASH | ERROR,        .examine = examine_shortage, .subject = "limits"},
    {COMPLETE,     CRASH,                .examine = examine_fatal_message, .subject = "a runtime's message"},
    {COMPLETE,     CRASH,                .examine = examine_lock_misuse},
    {COMPLETE,     CRASH | ERROR,        .examine = examine_self_join, .subject = "a join that failed"},
    {COMPLETE,     HANG,                 .examine = examine_forked_wait},
    {COMPLETE,     CRASH | ERROR | HANG, .examine = examine_modules, .subject = "the list of modules"},
    {COMPLETE,     CRASH | ERROR,        .analyze = analyze_frames},
    {COMPLETE,     ANY,                  .conclude = observe_calls},
    {COMPLETE,     ANY,                  .conclude = diagnose},
    {COMPLETE,     CRASH,                .examine = examine_suspects, .subject = "blocks to guard"},
    {COMPLETE,     CRASH,                .analyze = diagnose_next_step, .subject = "a way to the cause"},
    {COMPLETE,     ANY,                  .conclude = analyze_missing_info},
    {COMPLETE,     ANY,                  .analyze = diagnose_hints},
    {COMPLETE,     ANY,                  .conclude = analyze_fingerprint},
    {COMPLETE,     ANY,                  .analyze = analyze_expectation},
    {COMPLETE,     ANY,                  .analyze = analyze_labels},
    {COMPLETE,     ANY,                  .examine = secrets_mask},
    {COMPLETE,     CRASH | ERROR,        .analyze = settings_problems_note},
    {COMPLETE,     CRASH,                .examine = examine_kernel_core},
};
// clang-format on

static unsigned report_sort(const struct examination *examination)
{
    if (!examination->target)
        return LOG;
    if (examination->report->seen.wait.where)
        return HANG;
    return examination->report->seen.error.where ? ERROR : CRASH;
}

static void pass_run(const struct pass *pass, struct examination *examination)
{
    struct report *report = examination->report;
    if (pass->subject && !worker_step_begin(pass->subject)) {
        const char *text = arena_printf(report->arena, "Looking for %s failed or took too long.", pass->subject);
        report_add_note(report, (struct note){.kind = NOTE_SKIPPED_STEP, .text = text});
        return;
    }
    if (pass->examine)
        pass->examine(examination);
    else if (pass->analyze)
        pass->analyze(report, examination->settings);
    else
        pass->conclude(report);
    if (pass->subject)
        worker_step_end();
}

static void stage_run(enum stage stage, struct examination *examination)
{
    for (const struct pass *pass = passes; pass < passes + COUNT_OF(passes); pass++)
        if (pass->stage == stage && (pass->reports & report_sort(examination)))
            pass_run(pass, examination);
}

void passes_find_culprit(struct examination *examination)
{
    stage_run(FIND_CULPRIT, examination);
}

void passes_complete(struct examination *examination)
{
    stage_run(COMPLETE, examination);
}

void passes_analyze(struct report *report, const struct settings *settings, const struct strings *environment)
{
    struct examination examination = {.arena = report->arena,
                                      .report = report,
                                      .settings = settings,
                                      .secrets = {report->arena, .words = &settings->secrets}};
    secrets_add_from_environment(&examination.secrets, environment);
    passes_find_culprit(&examination);
    passes_complete(&examination);
}

struct report *passes_report(const struct inspection *inspection, double age)
{
    struct report *report = report_create(inspection->target->arena);
    struct examination examination = examination_start(inspection, report);
    if (!inspection->target->signal.si_signo)
        report->seen.wait = (struct seen_wait){report->witness, .seconds = age};
    passes_find_culprit(&examination);
    passes_complete(&examination);
    return report;
}

#include "core/cli/pipeline.h"

#include "core/analyze/analyze.h"
#include "core/analyze/rules.h"
#include "core/base/guard.h"
#include "core/collect/records.h"
#include "core/target/shim.h"

struct debug_search *debug_search_from(const struct settings *settings)
{
    struct debug_search search = {settings->debug_dirs, settings->sysroot, settings->debuginfod, settings->deadline};
    return arena_copy(settings->arena, &search, sizeof search);
}

struct line_policy line_policy_from(const struct settings *settings)
{
    return (struct line_policy){rules_want_lines, settings, NULL};
}

struct inspection inspection_open(struct target *target, const struct settings *settings)
{
    struct space *space = space_create(target, debug_search_from(settings));
    // A core or a traced process has the shim's records too, if it ran with the shim.
    if (!target->process_record)
        target_read_process_record(target, space_export(space, "libfaultline.so", WIRE_PROCESS_SYMBOL));
    if (!target->start_directory)
        target->start_directory = settings->start_directory;
    return (struct inspection){settings, target, space, stepper_create(space)};
}

struct collector collector_for(const struct inspection *inspection, struct report *report)
{
    report->process.start_directory = inspection->target->start_directory;
    return (struct collector){
        .arena = report->arena,
        .report = report,
        .target = inspection->target,
        .space = inspection->space,
        .stepper = inspection->stepper,
        .policy = line_policy_from(inspection->settings),
        .hides_names = inspection->target->is_private,
    };
}

struct guarded_step {
    void (*collect)(struct collector *);
    struct collector *collector;
};

static void step_call(void *argument)
{
    const struct guarded_step *step = argument;
    step->collect(step->collector);
}

static void step_run(struct collector *collector, void (*collect)(struct collector *), const char *subject)
{
    if (!guard_run(step_call, &(struct guarded_step){collect, collector}))
        report_note(collector->report, "Looking for %s failed or took too long.", subject);
}

void pipeline_find_culprit(struct collector *collector, const struct settings *settings)
{
    struct report *report = collector->report;
    report_set_time_now(report);
    collect_crash(collector);
    step_run(collector, collect_fault, "the faulting instruction");
    if (report->evidence.signal == SIGABRT)
        step_run(collector, collect_exception, "an exception");
    step_run(collector, collect_origins, "origins");
    analyze_frames(report, settings);
    analyze_culprit(report, settings);
    analyze_diagnosis(report);
}

static void conclusions_draw(struct report *report, const struct settings *settings)
{
    analyze_diagnosis(report);
    analyze_missing_info(report);
    analyze_hints(report, settings);
    analyze_fingerprint(report);
    analyze_expectation(report, settings);
}

void pipeline_complete(struct collector *collector, const struct settings *settings)
{
    struct report *report = collector->report;
    step_run(collector, collect_expression, "the faulting expression");
    collector->secrets = &settings->secrets;
    if (!settings->values || collector->target->is_private)
        report->evidence.text_at_address = NULL;
    else if (report->evidence.event == EVENT_SIGNAL)
        step_run(collector, collect_values, "values");
    step_run(collector, collect_heap_history, "the heap history");
    step_run(collector, collect_other_threads, "the other threads");
    step_run(collector, collect_test, "the test's name");
    analyze_frames(report, settings);
    conclusions_draw(report, settings);
    FOR_EACH (problem, &settings->problems)
        report_note(report, "%s", *problem);
}

struct report *pipeline_inspect_live(struct target *target, const struct settings *settings, double seconds)
{
    struct report *report = report_create(target->arena);
    struct inspection inspection = inspection_open(target, settings);
    struct collector collector = collector_for(&inspection, report);
    report->evidence.event = EVENT_HANG;
    report->evidence.hang_seconds = seconds;
    report_set_time_now(report);
    step_run(&collector, collect_crash, "the main thread");
    step_run(&collector, collect_other_threads, "the other threads");
    step_run(&collector, collect_locks, "mutexes");
    step_run(&collector, collect_exclusions, "exclusions");
    step_run(&collector, collect_test, "the test's name");
    analyze_frames(report, settings);
    analyze_waits(report);
    pipeline_analyze(report, settings);
    return report;
}

void pipeline_analyze(struct report *report, const struct settings *settings)
{
    analyze_frames(report, settings);
    analyze_culprit(report, settings);
    conclusions_draw(report, settings);
}

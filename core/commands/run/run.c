#include "core/commands/run/run.h"

#include "config/options.h"
#include "core/base/signals.h"
#include "core/base/text.h"
#include "core/commands/run/assigned.h"
#include "core/commands/run/collect_cores.h"
#include "core/commands/run/post.h"
#include "core/commands/run/preload.h"
#include "core/commands/run/watch.h"
#include "core/render/output.h"
#include "core/report/known.h"
#include "core/report/store.h"
#include "preload/wire/guard.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define OPTIONS_OF_RUN_ALONE "format output known timeout hang-after tries schedule fail-on-crash sysroot debuginfod"

// Flags reach the reporters as variables, with paths made absolute, because the programs may start anywhere.
static void settings_export(const struct settings *settings)
{
    for (const struct option_spec *option = option_specs; option < option_specs + option_count; option++) {
        struct strings values = {0};
        for (size_t i = settings->first_override; i < settings->assignments.count; i++) {
            const struct assignment *assignment = &settings->assignments.items[i];
            if (assignment->option != option)
                continue;
            values.count = option_is_repeatable(option) ? values.count : 0;
            VECTOR_PUSH(settings->arena, &values,
                        option->type == OPTION_TAGS ? text_replace(settings->arena, assignment->value, ":", "\\:")
                                                    : assignment->value);
        }
        if (values.count && !text_among(option->name, OPTIONS_OF_RUN_ALONE))
            setenv(option_variable(settings->arena, option), strings_join(settings->arena, &values, ":"), 1);
    }
}

static void variable_set(const char *name, const char *value)
{
    if (value)
        setenv(name, value, 1);
    else
        unsetenv(name);
}

// An outer run's values must not stay.
static void run_export(const struct intake *intake)
{
    variable_set(RUN_ASSIGNED_VARIABLE, assigned_names(intake->arena, intake->command));
    settings_export(intake->settings);
    variable_set(RUN_FOLDER_VARIABLE, intake->folder.path);
    variable_set(RUN_REPORT_DIR_VARIABLE, intake->settings->report_dir);
    variable_set(RUN_DIRECTORY_VARIABLE, intake->settings->start_directory);
    variable_set(RUN_WHY_VARIABLE, intake->is_for_why ? "1" : NULL);
    variable_set(RUN_WATCH_VARIABLE, intake->settings->hang_after > 0 ? "1" : NULL);
    if (intake->settings->save_core && intake->settings->report_dir) { // it may be ours by default
        setenv("FAULTLINE_REPORT_DIR", intake->settings->report_dir, 1);
        store_folder_open(intake->arena, intake->settings->report_dir, &(struct error){0});
    }
    if (intake->settings->guard)
        setenv(GUARD_ALLOCATOR_VARIABLE, GUARD_ALLOCATOR_VALUE, 0);
}

static const char *const killer_remarks[] = {
    [KILLER_UNKNOWN] = "that signal cannot be caught, and nothing shows who sent it",
    [KILLER_ITSELF] = "that signal cannot be caught, and it sent it itself",
    [KILLER_IN_TREE] = "that signal cannot be caught, and a process of the run has sent one",
};

// For a signal that is no crash. NULL if it needs no explaining.
static const char *silent_death_explain(struct arena *arena, const struct intake *intake, const struct ending *ending)
{
    int number = WTERMSIG(ending->status);
    if (ending->is_of_broken_pipe)
        return arena_printf(arena,
                            "%s died of SIGPIPE, as when it writes to a pipe or socket whose other end has been "
                            "closed; `faultline why` finds the line",
                            intake->command[0]);
    if (number != SIGKILL && (ending->was_signalled_through_us || number == SIGPIPE))
        return NULL;
    return arena_printf(arena, "%s died of %s with no report: %s", intake->command[0], signal_name(arena, number),
                        number == SIGKILL
                            ? killer_remarks[intake->commands_killer]
                            : "that signal is no crash, but comes from another process, a timer or a resource limit");
}

static bool has_hung(const struct intake *intake, int pid)
{
    return intake->watch && watch_has_reported(intake->watch, pid);
}

// The deaths that are no causes, but may be why the command has failed.
static void failure_remarks_print(const struct intake *intake, const struct ending *ending)
{
    enum { STRAYS_SHOWN = 5 };
    struct causes *causes = intake->causes;
    size_t count = 0;
    FOR_EACH (stray, &intake->strays)
        if (!has_hung(intake, stray->pid) && count++ < STRAYS_SHOWN)
            complain("%s (pid %d) died of SIGKILL: %s", stray->program, stray->pid, killer_remarks[stray->killer]);
    if (count > STRAYS_SHOWN)
        complain("so did more processes");
    bool is_left_to_why = intake->is_for_why && ending->is_of_broken_pipe;
    if (intake->is_command_unaccounted && !has_hung(intake, ending->pid) && !is_left_to_why)
        causes->silent_death = silent_death_explain(causes->arena, intake, ending);
    if (causes->silent_death)
        complain("%s", causes->silent_death);
}

static void github_notify(const struct causes *causes, bool has_annotations_anyway)
{
    const char *summary_path = getenv("GITHUB_STEP_SUMMARY");
    struct buffer annotations = buffer_in(causes->arena), summary = buffer_in(causes->arena);
    render_github(causes, &annotations);
    render_markdown(causes, &summary);
    if (!has_annotations_anyway)
        fputs(annotations.text, stderr);
    FILE *file = summary_path && *summary_path ? fopen(summary_path, "ae") : NULL;
    if (file) {
        fputs(summary.text, file);
        fclose(file);
    }
}

// Nobody has seen them, and they are nowhere else.
static void causes_rescue(const struct settings *settings, const struct causes *causes)
{
    const char *folder = settings->report_dir ? NULL : store_private_folder(settings->arena);
    FOR_EACH (cause, &causes->list)
        if (folder && !(*cause)->known)
            store_save((*cause)->example, folder, settings->max_reports, &(struct error){0});
}

static bool results_print(const struct settings *settings, const struct causes *causes)
{
    if (causes->list.count) {
        struct buffer text = buffer_in(settings->arena);
        fputs("\n", stderr); // the command may have left a line open
        if (text_equal(getenv("GITHUB_ACTIONS"), "true"))
            github_notify(causes, settings->format == FORMAT_GITHUB && !settings->output);
        render_causes_text(causes, text_style_for(settings, STDERR_FILENO), &text);
        if (fputs(text.text, stderr) < 0)
            causes_rescue(settings, causes);
    }
    if (causes_counted(causes))
        complain("%s", causes_counted(causes));
    // A clean run adds nothing to a stream that a program may be reading.
    if (causes_coverage(causes) && (causes->list.count || isatty(STDERR_FILENO)))
        complain("%s", causes_coverage(causes));
    return (settings->format == FORMAT_TEXT && !settings->output) || output_causes(settings, causes);
}

static bool has_new_crash(const struct causes *causes)
{
    FOR_EACH (cause, &causes->list)
        if (!(*cause)->known && (*cause)->example->kind != KIND_ERROR)
            return true;
    return false;
}

// We are about to end as the command has, which is no second death.
static void outer_run_warn(const struct intake *intake, const struct ending *ending)
{
    struct wire_notice notice = {
        .type = NOTICE_EXPLAINED, .pid = getpid(), .parent = getppid(), .status = WTERMSIG(ending->status)};
    if (WIFSIGNALED(ending->status) && !ending->timed_out)
        post_notice(intake->outer_folder, &notice);
}

static void known_mark(const struct settings *settings, struct causes *causes)
{
    struct error error;
    if (settings->known && !known_read(causes, settings->known, &error))
        complain("%s", error.message);
}

static enum run_result run_conclude(struct intake *intake, const struct run_sequel *sequel, const struct ending *ending)
{
    const struct settings *settings = intake->settings;
    struct causes *causes = intake->causes;
    intake_close(intake);
    if (intake->watch)
        watch_conclude(intake->watch, ending->status != 0);
    outer_run_warn(intake, ending);
    if (ending->timed_out)
        complain("the command was still running after %g s, and was ended", settings->timeout);
    else if (ending->status)
        failure_remarks_print(intake, ending);
    known_mark(settings, causes);
    causes_sort(causes);
    bool has_followed = !sequel || sequel->follow(intake, ending, sequel->argument);
    if (ending->status == 0 && !ending->timed_out) { // its tests have expected those exits and messages
        causes_drop_kind(causes, KIND_ERROR);
        causes->assertions = causes->unreported_exceptions = 0;
    }
    if (sequel)
        known_mark(settings, causes);
    if (settings->save_core)
        cores_collect(intake);
    causes_finish(causes);
    if (!results_print(settings, causes) || !has_followed)
        return RUN_FAILED;
    return settings->fail_on_crash && has_new_crash(causes) ? RUN_HAD_NEW_CRASH : RUN_FINISHED;
}

enum run_result tree_run(char **command, const struct settings *settings, const struct run_sequel *sequel,
                         struct ending *ending)
{
    SCOPED_ARENA(arena);
    const char *preload = preload_list(settings);
    struct causes causes = causes_start(settings);
    struct intake intake = {
        .arena = arena, .settings = settings, .command = command, .causes = &causes, .is_for_why = sequel};
    struct error error;
    if (!preload || !intake_open(&intake))
        return RUN_FAILED;
    if (settings->known && !known_read(&causes, settings->known, &error)) { // better now than after an hour of tests
        complain("%s", error.message);
        return RUN_FAILED;
    }
    if (settings->hang_after > 0 || settings->timeout > 0)
        intake.watch = watch_create(&intake);
    run_export(&intake);
    if (sequel && sequel->conduct) {
        const char *delayed = preload_list_with_delays(settings, preload);
        if (!delayed)
            return RUN_FAILED;
        setenv("LD_PRELOAD", delayed, 1);
        *ending = sequel->conduct(&intake, sequel->argument);
    } else {
        *ending = supervise(&intake, preload);
    }
    if (!ending->exec_error)
        return run_conclude(&intake, sequel, ending);
    complain("%s: %s", command[0], strerror(ending->exec_error));
    ending->status = 0;
    return ending->exec_error == ENOENT ? RUN_COMMAND_NOT_FOUND : RUN_COMMAND_REFUSED;
}

#include "core/supervise/run.h"

#include "config/options.h"
#include "core/base/signals.h"
#include "core/base/text.h"
#include "core/debuginfo/program.h"
#include "core/render/output.h"
#include "core/report/known.h"
#include "core/supervise/preload.h"
#include "preload/wire/protocol.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define OPTIONS_OF_RUN_ALONE "format output known timeout hang-after fail-on-crash sysroot debuginfod"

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

// NULL for a death that needs no explaining.
static const char *silent_death_explain(struct arena *arena, const char *command, const struct ending *ending)
{
    int number = WTERMSIG(ending->status);
    const char *path = program_find(arena, command), *why = path ? program_obstacle(arena, path).why : NULL;
    bool is_crash = signal_is_crash(number);
    if (number == SIGKILL)
        why = "that signal cannot be caught; it comes from the out-of-memory killer, a time limit or kill -9";
    else if (!is_crash && (ending->was_signalled_through_us || number == SIGPIPE))
        return NULL;
    else if (!is_crash)
        why = "that signal is no crash, but comes from another process, a timer or a resource limit";
    else if (!why)
        why = "it ran something without the shim, or its own handler, mask or seccomp filter kept the signal from us";
    return arena_printf(arena, "%s died of %s with no report: %s", command, signal_name(arena, number), why);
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

static bool results_print(const struct settings *settings, const struct causes *causes)
{
    if (causes->list.count) {
        struct buffer text = buffer_in(settings->arena);
        fputs("\n", stderr); // the command may have left a line open
        if (text_equal(getenv("GITHUB_ACTIONS"), "true"))
            github_notify(causes, settings->format == FORMAT_GITHUB && !settings->output);
        render_causes_text(causes, text_style_for(settings, STDERR_FILENO), &text);
        fputs(text.text, stderr);
    }
    return (settings->format == FORMAT_TEXT && !settings->output) || output_causes(settings, causes);
}

static bool has_new_crash(const struct causes *causes)
{
    FOR_EACH (cause, &causes->list)
        if (!(*cause)->known && (*cause)->example->kind != KIND_ERROR)
            return true;
    return false;
}

enum run_result tree_run(char **command, const struct settings *settings, const struct run_sequel *sequel,
                         struct ending *ending)
{
    SCOPED_ARENA(arena);
    const char *preload = preload_list(settings);
    struct run_folder folder;
    struct causes causes = causes_start(settings);
    struct error error;
    if (!preload || !run_folder_create(arena, &folder))
        return RUN_FAILED;
    if (settings->known && !known_read(&causes, settings->known, &error)) { // better now than after an hour of tests
        complain("%s", error.message);
        return RUN_FAILED;
    }
    struct watch *watch =
        settings->hang_after > 0 || settings->timeout > 0 ? watch_create(settings, folder.path) : NULL;
    settings_export(settings);
    if (*preload)
        setenv("LD_PRELOAD", preload, 1);
    setenv(RUN_FOLDER_VARIABLE, folder.path, 1);
    if (settings->report_dir)
        setenv(RUN_REPORT_DIR_VARIABLE, settings->report_dir, 1);
    else
        unsetenv(RUN_REPORT_DIR_VARIABLE);
    if (settings->start_directory)
        setenv(RUN_DIRECTORY_VARIABLE, settings->start_directory, 1);
    if (!sequel) // of an outer `faultline why`, whose folder this one replaces
        unsetenv(RUN_WHY_VARIABLE);
    if (watch)
        setenv(RUN_SUSPECTS_VARIABLE, folder.path, 1);
    *ending = supervise(command, settings, watch);
    if (ending->exec_error) {
        complain("%s: %s", command[0], strerror(ending->exec_error));
        ending->status = 0;
        return ending->exec_error == ENOENT ? RUN_COMMAND_NOT_FOUND : RUN_COMMAND_REFUSED;
    }

    struct gathering gathering = {.settings = settings,
                                  .causes = &causes,
                                  .watched_pid = ending->pid,
                                  .leaves_out_errors = ending->status == 0 && !ending->timed_out};
    run_folder_gather(&folder, &gathering);
    bool has_hung = watch && watch_conclude(watch, &causes, ending->status != 0, ending->pid);
    if (settings->known && !known_read(&causes, settings->known, &error))
        complain("%s", error.message);
    causes_finish(&causes);
    if (ending->timed_out)
        complain("the command was still running after %g s, and was ended", settings->timeout);
    else if (WIFSIGNALED(ending->status) && !gathering.has_watched_crash && !has_hung && !settings->disable)
        causes.silent_death = silent_death_explain(causes.arena, command[0], ending);
    if (causes.silent_death)
        complain("%s", causes.silent_death);
    bool has_followed = !sequel || sequel->follow(&causes, &folder, ending, sequel->argument);
    if (!results_print(settings, &causes) || !has_followed)
        return RUN_FAILED;
    return settings->fail_on_crash && has_new_crash(&causes) ? RUN_HAD_NEW_CRASH : RUN_FINISHED;
}

// Errors that the program reported itself, and failing exits.
#include "core/base/text.h"
#include "core/diagnose/diagnosis.h"

// glibc has these only from 2.32.
static const char *error_name(int number)
{
    static const char *const names[] = {
#include "error_names.inc"
    };
    return (size_t)number < COUNT_OF(names) ? names[number] : NULL;
}

void diagnose_error(struct report *report)
{
    const struct evidence *evidence = &report->evidence;
    struct arena *arena = report->arena;
    const char *name = error_name(evidence->error_number), *failure = NULL;
    if (evidence->failed_call && name) {
        const char *path = arena_printf(arena, "\"%s\"", evidence->failed_path);
        failure = arena_printf(arena, "%s failed with %s", text_replace(arena, evidence->failed_call, "%", path), name);
    }
    const char *title =
        evidence->exit_status ? arena_printf(arena, "exit status %d", evidence->exit_status) : evidence->error_function;

    if (report->message)
        report_conclude(report, KIND_ERROR, title, "%s", report->message);
    else if (evidence->exit_status)
        report_conclude(report, KIND_ERROR, title, "exit %d%s%s", evidence->exit_status, failure ? " after " : "",
                        failure ? failure : "");
    else
        report_conclude(report, KIND_ERROR, title, "%s was called", evidence->error_function);
    if (failure && report->message)
        report_detail(report, "%s.", failure);
    // A path that follows a descriptor starts at that descriptor's folder.
    if (failure && evidence->failed_path[0] != '/' && text_contains(evidence->failed_call, "(%") && report->process.cwd)
        report_detail(report, "The working directory is %s", report->process.cwd);
}

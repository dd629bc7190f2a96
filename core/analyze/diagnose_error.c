// Errors that the program reported itself, and failing exits.
#include "core/analyze/diagnosis.h"
#include "core/base/text.h"

#include <string.h>

void diagnose_error(struct report *report)
{
    const struct evidence *evidence = &report->evidence;
    struct arena *arena = report->arena;
    const char *name = evidence->error_number ? strerrorname_np(evidence->error_number) : NULL, *failure = NULL;
    if (evidence->failed_call && name)
        failure = arena_printf(arena, "%s(\"%s\") failed with %s", evidence->failed_call, evidence->failed_path, name);
    const char *title =
        evidence->exit_status ? arena_printf(arena, "exit status %d", evidence->exit_status) : evidence->error_function;

    if (report->message)
        report_conclude(report, "error", title, "%s", report->message);
    else if (evidence->exit_status)
        report_conclude(report, "error", title, "exit %d%s%s", evidence->exit_status, failure ? " after " : "",
                        failure ? failure : "");
    else
        report_conclude(report, "error", title, "%s was called", evidence->error_function);
    if (failure && report->message)
        report_detail(report, "%s.", failure);
    if (failure && evidence->failed_path[0] != '/' && report->process.cwd)
        report_detail(report, "The working directory is %s", report->process.cwd);
}

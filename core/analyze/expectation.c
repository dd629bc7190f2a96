#include "core/analyze/analyze.h"
#include "core/base/text.h"

#include <fnmatch.h>

static bool name_matches(const char *pattern, const char *name)
{
    return name && fnmatch(pattern, name, 0) == 0;
}

void analyze_expectation(struct report *report, const struct settings *settings)
{
    if (report->evidence.event == EVENT_ERROR && (report->evidence.has_stand_in || !report->culprit) &&
        !text_equal(report->evidence.error_function, "faultline_error"))
        report->expected = "an error of a system program";
    // Shells, make and timeout end by the signal that ended their child.
    if (report->evidence.has_stand_in && report->evidence.event == EVENT_SIGNAL && !report->evidence.is_from_outside &&
        text_among(frames_callee(report_frames(report), (size_t)report->culprit_index), "kill raise"))
        report->expected = "a system program passing on a signal";
    FOR_EACH (pattern, &settings->expectations)
        if (name_matches(*pattern, report->test) || name_matches(*pattern, report_program_name(report)) ||
            name_matches(*pattern, report_executable_name(report)) ||
            name_matches(*pattern, report_test_label(report)) ||
            (report->culprit && name_matches(*pattern, report->culprit->function)))
            report->expected = arena_printf(report->arena, "the rule expect = %s", *pattern);
}

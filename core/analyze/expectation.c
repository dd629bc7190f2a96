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
    FOR_EACH (pattern, &settings->expectations)
        if (name_matches(*pattern, report->test) || name_matches(*pattern, report_program_name(report)) ||
            name_matches(*pattern, report_test_label(report)) ||
            (report->culprit && name_matches(*pattern, report->culprit->function)))
            report->expected = arena_printf(report->arena, "the rule expect = %s", *pattern);
}

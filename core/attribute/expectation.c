#include "core/attribute/attribute.h"
#include "core/base/text.h"

#include <fnmatch.h>

static bool name_matches(const char *pattern, const char *name)
{
    return name && fnmatch(pattern, name, 0) == 0;
}

// Shells, make and timeout end by the signal that ended their child.
static bool passes_signal_on(const struct report *report)
{
    const struct seen_signal *signal = &report->seen.signal;
    const struct seen_children *children = &report->seen.children;
    const struct frames *frames = report_frames(report);
    if (!signal->number || signal->sender == SENDER_OTHER)
        return false;
    if (children->where) // a test has expected its children's deaths
        return signal->sender == SENDER_ITSELF && (children->fatal_signals >> (signal->number - 1) & 1) &&
               !frames_find(frames, frames->count, "abort testing::Test::Run");
    return report->has_stand_in && text_among(frames_callee(frames, (size_t)report->culprit_index), "kill raise");
}

void analyze_expectation(struct report *report, const struct settings *settings)
{
    if (report->seen.error.where && (report->has_stand_in || !report->culprit) &&
        !text_equal(report->seen.error.function, "faultline_error"))
        report->expected = "an error of a system program";
    if (passes_signal_on(report))
        report->expected = report->seen.children.where ? "a parent passing on its child's signal"
                                                       : "a system program passing on a signal";
    FOR_EACH (pattern, &settings->expectations)
        if (name_matches(*pattern, report->test) || name_matches(*pattern, report_program_name(report)) ||
            name_matches(*pattern, report_executable_name(report)) ||
            name_matches(*pattern, report_test_label(report)) ||
            (report->culprit && name_matches(*pattern, report->culprit->function)))
            report->expected = arena_printf(report->arena, "the rule expect = %s", *pattern);
}

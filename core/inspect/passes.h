// The passes that make a report, in their order.
#pragma once

#include "core/inspect/inspection.h"

// The first stage finds enough to print the culprit. The report's observations say what sort of event it is.
void passes_find_culprit(struct examination *examination);
void passes_complete(struct examination *examination);
// Both, for a report whose frames come from a log. The secrets of the "NAME=value" entries are masked in it.
void passes_analyze(struct report *report, const struct settings *settings, const struct strings *environment);
// Both, for a target as it is: crashed if it has a signal. `age` is in seconds, or 0.
struct report *passes_report(const struct inspection *inspection, double age);

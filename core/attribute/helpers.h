#pragma once

#include "core/report/report.h"

// Marks the frames of a project's own die() or fatal() that the failure went through, by their conduct.
void helpers_mark(struct report *report);
// The one that the culprit called, or NULL.
const struct frame *report_helper(const struct report *report);
// Whether the program may have ended or complained on purpose, so that the frames' conduct matters.
bool report_may_be_deliberate(const struct report *report);

// A Python frame's variables.
#pragma once

#include "core/privacy/secrets.h"
#include "core/report/report.h"
#include "core/runtime/python/interpreter.h"

// At most `limit`. Those that the line names come first, with the globals among them. The line may be NULL.
struct report_values python_frame_values(const struct python *python, uint64_t frame, const char *line, size_t limit,
                                         struct secrets *secrets);

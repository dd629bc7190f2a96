#pragma once

#include "core/report/report.h"

// The frame's line with `context` lines either side and its column marked. NULL, with a note, if it cannot be read.
struct excerpt *excerpt_read(struct report *report, const struct frame *frame, int context);

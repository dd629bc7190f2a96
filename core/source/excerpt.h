#pragma once

#include "core/source/file.h"

// The frame's line with `context` lines either side, and its underline. NULL, with a note, if it cannot be read.
struct excerpt *excerpt_read(struct report *report, const struct frame *frame, int context);
// The same without any note, so NULL also for a file that has changed since the build.
struct excerpt *excerpt_if_fresh(struct report *report, const struct frame *frame, int context);

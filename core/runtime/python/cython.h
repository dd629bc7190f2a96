// Moves frames in the C that Cython wrote to the .pyx lines that its comments name.
#pragma once

#include "config/settings.h"
#include "core/base/table.h"
#include "core/report/report.h"

// `files` keeps those that have been read. Any other frame stays as it is.
void frame_apply_cython(struct table *files, struct arena *arena, const struct settings *settings, struct frame *frame);

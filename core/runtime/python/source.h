// What is particular to the source of a Python frame.
#pragma once

#include "core/report/report.h"
#include "core/source/underline.h"

// Without its comment.
const char *python_code_only(struct arena *arena, const char *line);
struct underline python_underline(const struct frame *frame, const char *line);
// Whether the line where the frame's function started when it was compiled, which may be NULL, can still be that.
bool python_heading_fits(const struct frame *frame, const char *heading);
// Names what a Python culprit has called as its line does. Needs the culprit's source.
void python_callee_spell(struct report *report);

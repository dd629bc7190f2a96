// One of the user's frames, opened for naming values in it.
#pragma once

#include "core/flow/name/candidates.h"
#include "core/source/excerpt.h"

// So many lines of code can a function be searched for.
enum { FUNCTION_LINES_MAX = 100 };

struct frame_statement {
    struct site site;
    struct scope scope;
    struct statement statement;
};

// NULL if the frame has no DWARF, or its code cannot be followed.
struct frame_statement *frame_statement_open(struct examination *examination, int index);
// For a line of the frame's file. NULL if the source cannot be had, may not be shown, or is not what was compiled.
struct source_file *frame_source(struct examination *examination, const struct frame *frame, int line);
// The statement there.
struct tokens frame_tokens(struct examination *examination, const struct frame *frame, int line);
// Makes it the report's expression, and underlines it.
void name_report(const struct frame_statement *culprit, const struct name *name);

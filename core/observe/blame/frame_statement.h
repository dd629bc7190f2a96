// One of the user's frames, opened for naming values in it.
#pragma once

#include "core/flow/name/candidates.h"
#include "core/source/excerpt.h"

// So far around a line can its function be searched.
enum { FUNCTION_LINES_MAX = 100 };

struct frame_statement {
    struct site site;
    struct scope scope;
    struct statement statement;
};

// NULL if the frame has no DWARF, or its code cannot be followed.
struct frame_statement *frame_statement_open(struct examination *examination, struct source_cache *sources, int index);
// Around a line of the frame's file. NULL if the source cannot be had, may not be shown, or is not what was compiled.
struct excerpt *frame_excerpt(struct examination *examination, struct source_cache *sources, const struct frame *frame,
                              int line, int context);
// The statement there.
struct tokens frame_tokens(struct examination *examination, struct source_cache *sources, const struct frame *frame,
                           int line);

// The user's source files, each read once for a report.
#pragma once

#include "config/settings.h"
#include "core/base/error.h"
#include "core/report/report.h"
#include "core/source/lexer.h"

struct source_file;

// Where a source file that the debug info names is on this machine, as far as can be told.
const char *source_locate(const struct settings *settings, struct arena *arena, const char *file, const char *module);
// NULL if the frame's file cannot be read.
struct source_file *source_open(struct report *report, const struct frame *frame, struct error *error);
// Whether it has changed since the frame's code was built or loaded.
bool source_is_stale(struct source_file *file, const struct frame *frame);
// The frame's file, if it has a line, can be read and is not stale. Else NULL.
struct source_file *source_of(struct report *report, const struct frame *frame);

// These take a file that is NULL, and any line's number. A line that is not there is NULL, or has no tokens.
const char *source_line(struct source_file *file, int number);
// With spaces for the comments of C.
const char *source_code(struct source_file *file, int number);
struct tokens source_tokens(struct source_file *file, int number);
// The nearest line with code, `step` being 1 or -1. 0 if there is none.
int source_next_code(struct source_file *file, int number, int step);
// Compilers may give an access to any line of its statement.
struct tokens source_statement(struct source_file *file, int number);

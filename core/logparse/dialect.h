// What each log format provides, and the tools that they share. Patterns match anywhere in a line, so prefixes do not
// matter.
#pragma once

#include "core/report/report.h"

#include <regex.h>

enum line_fit { LINE_UNRELATED, LINE_TAKEN, LINE_LAST };

struct trace {
    struct arena *arena;
    struct report *report;
    struct frames *stack; // where frames go now; NULL drops them
    int frame_count;      // in that stack, dropped ones too
    const char *label;    // the dialect's own
    const char *program;  // the last one that the log named, or NULL
};

struct dialect {
    const char *cue; // every first line has one of these, which are separated by '|'
    int patience;    // unrelated lines in a row that end a trace
    enum line_fit (*begin)(struct trace *trace, const char *line);
    enum line_fit (*next)(struct trace *trace, const char *line);
};

extern const struct dialect sanitizer_dialect, ubsan_dialect, gdb_dialect, valgrind_dialect, backtrace_dialect,
    kernel_dialect, bare_dialect;

enum { GROUPS_MAX = 12 };

struct pattern {
    const char *text;
    bool is_compiled;
    regex_t compiled;
};

// Unmatched groups are NULL.
struct match {
    const char *groups[GROUPS_MAX];
};

bool pattern_match(struct pattern *pattern, struct arena *arena, const char *line, struct match *match);
// 0 for NULL.
uint64_t hex_number(const char *text);
int decimal_number(const char *text);

// Frames go to this stack from now on.
void trace_start_stack(struct trace *trace, struct frames *stack);
void trace_start_origin(struct trace *trace, const char *role);
void trace_add_frame(struct trace *trace, struct frame frame);
// Splits "file:line:column".
void frame_set_place(struct arena *arena, struct frame *frame, const char *place);
// Sets the signal by its name, such as "SIGSEGV", for the usual diagnosis. `address` may be NULL.
void trace_set_signal(struct trace *trace, const char *name, const char *address);
// For a trace that comes with no signal.
void trace_conclude(struct trace *trace, const char *kind, const char *title, const char *summary);

// The traces in progress, one for each process that a log's prefixes tell apart.
#pragma once

#include "core/logparse/dialect.h"
#include "core/logparse/speaker.h"

enum { OPEN_TRACES_MAX = 256 };

struct open_trace {
    const struct dialect *dialect;
    struct trace trace;
    struct speaker speaker; // its text is the first line's
    int unrelated_lines, others_lines;
    int rivals; // traces that it has displaced, whose last lines are still to come
    size_t bytes;
};

struct open_traces {
    struct open_trace *items[OPEN_TRACES_MAX]; // from the oldest; each lies in its trace's arena
    size_t count, bytes;
};

// The one that began with this prefix, or NULL.
struct open_trace *open_trace_of(const struct open_traces *traces, const char *speaker);
// The one to offer a line to, or NULL. One that began without a prefix gets the lines of all who have none of their
// own.
struct open_trace *open_trace_for(const struct open_traces *traces, const struct speaker *speaker);
// A stray frame is then a piece of one of those.
bool open_traces_have_mpi(const struct open_traces *traces);
// Marks both as mixed if the later one has begun while the earlier one's frames were still to come.
void open_traces_find_mixing(struct open_trace *earlier, struct open_trace *later);
void open_traces_remove(struct open_traces *traces, const struct open_trace *open);

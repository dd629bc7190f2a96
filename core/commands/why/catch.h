// Reports the crashes of a traced run, for the programs in which the shim cannot.
#pragma once

#include "config/settings.h"
#include "core/report/report.h"
#include "core/trace/tracer.h"

struct report_list VECTOR_OF(struct report *);

struct catch
{
    struct arena *arena;
    const struct settings *settings;
    struct report_list reports;
    bool wants_broken_pipe; // of the command itself: a pipeline in a script ends so as a matter of course
    uint64_t fatal_signals; // so far
};

// Its context is a struct catch.
extern const struct trace_client catch_client;

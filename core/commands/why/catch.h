// Reports the crashes of a traced run, for the programs in which the shim cannot.
#pragma once

#include "config/settings.h"
#include "core/arch/registers.h"
#include "core/report/report.h"

#include <signal.h>

struct report_list VECTOR_OF(struct report *);

struct catch
{
    struct arena *arena;
    const struct settings *settings;
    struct report_list reports;
    uint64_t fatal_signals; // so far
};

// The last crash signal that a thread's own handler was given. It starts as zero.
struct handled_signal {
    siginfo_t info;
    uint64_t counter, stack_pointer;
    struct report *report; // if it had to be made at once
};

// These are for a thread that is stopped just before it gets a crash signal, and just before it ends. The first
// returns whether the thread can die only if it is let go.
bool catch_see_signal(struct catch *catch, int tid, struct handled_signal *handled);
void catch_see_exit(struct catch *catch, int tid, int status, const struct handled_signal *handled);

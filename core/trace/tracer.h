// Runs a command again under ptrace, with a watchpoint in each process of the program that crashed, or to catch
// crashes.
#pragma once

#include "core/commands/why/catch.h"
#include "core/commands/why/history.h"

#include <signal.h>

enum trace_result {
    TRACE_FINISHED,
    TRACE_INTERRUPTED,
    TRACE_TOO_SLOW,
    TRACE_DENIED,
    TRACE_NO_WATCHPOINTS,
    TRACE_EXCLUSIVE_ACCESS
};

// Tries a watchpoint on a child of our own, since some machines accept one that never fires.
enum trace_result watchpoint_probe(void);

// One of the two is NULL.
struct trace_purpose {
    struct vigil *vigil;
    struct catch *catch;
};

// All signals must be blocked, and `mask` is the command's. No process of the run is left when this returns.
enum trace_result command_trace(char **command, const sigset_t *mask, struct trace_purpose purpose, double seconds);

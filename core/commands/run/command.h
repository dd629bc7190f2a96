// Runs a command so that its terminal, input, signals and job control work as if we were not there.
#pragma once

#include "core/commands/run/intake.h"

struct ending {
    int pid, status; // as waitpid gives it
    int exec_error;  // an errno, if it never started
    bool timed_out;
    bool was_signalled_through_us;
    bool is_of_broken_pipe; // while its own output is still being read, unlike under `| head`
};

// `preload` is its LD_PRELOAD, unless that is empty. Returns with every signal blocked.
struct ending supervise(struct intake *intake, const char *preload);
// Returns the exit status, or dies of the command's signal.
int ending_repeat(const struct ending *ending);

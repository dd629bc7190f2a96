// The end of a crashing process.
#pragma once

#include <signal.h>
#include <ucontext.h>

// Reports `cause`, then arranges that the process dies of `ending` as soon as the signal handler returns.
// They differ when the program's handler answered a fault by raising another signal.
void fatal_report_and_die(const siginfo_t *cause, const siginfo_t *ending, ucontext_t *context);

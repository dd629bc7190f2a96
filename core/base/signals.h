#pragma once

#include "core/base/arena.h"

#include <signal.h>
#include <stdbool.h>

// Whether it is one of those that Faultline reports.
bool signal_is_crash(int number);
// Whether the kernel sent it for an instruction, rather than a process for its own reasons.
bool signal_is_fault(const siginfo_t *info);
// "SIGSEGV", or "signal 40".
const char *signal_name(struct arena *arena, int number);
// 0 if no signal has that name.
int signal_number(const char *name);

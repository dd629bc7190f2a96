// The registers of a thread that ptrace has stopped.
#pragma once

#include "core/target/target.h"

// Fills all but its name.
MUST_CHECK bool stopped_thread_read(int tid, struct target_thread *thread);
MUST_CHECK bool thread_registers_read(int tid, struct registers *registers);
// For a thread that is about to be stopped.
struct waiting_call waiting_call_read(int tid);
// Has it make its system call again, if the stop has made that fail. Returns whether it will.
bool stopped_thread_restart_call(int tid, const struct waiting_call *before_stop);

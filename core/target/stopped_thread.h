// The registers of a thread that ptrace has stopped.
#pragma once

#include "core/target/target.h"

// Fills all but its name.
MUST_CHECK bool stopped_thread_read(int tid, struct target_thread *thread);
// Adds its register sets. Only the tracer's own process can.
void stopped_thread_read_sets(struct arena *arena, struct target_thread *thread);
MUST_CHECK bool thread_registers_read(int tid, struct registers *registers);
MUST_CHECK bool user_regs_read(int tid, uint64_t words[USER_REGS_WORDS]);
bool user_regs_write(int tid, const uint64_t words[USER_REGS_WORDS]);
// The signal that a stop has kept from the thread, or 0. `status` is from waitpid.
int stop_held_signal(int status);
// Has it make its system call again, if the stop has made that fail. Returns whether it will.
bool stopped_thread_restart_call(int tid, const struct waiting_call *before_stop);

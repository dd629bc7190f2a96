// A live process, held still while it is looked at: its threads are stopped with ptrace, or else left asleep.
#pragma once

#include "core/base/error.h"
#include "core/target/target.h"

// It runs on when the arena is destroyed, or at process_release. NULL on failure; the code is ESRCH if the process has
// ended.
struct target *process_attach(struct arena *arena, int pid, struct error *error);
void process_release(struct target *target);
// For a thread that stops after process_release, with its status from waitpid. False if we do not trace it.
bool process_release_late(int tid, int status);
// Before this process ends: lets go of those that must still finish a transfer. All signals must be blocked.
void process_release_all(bool is_patient);
// Whether all its threads wait in system calls, and none for a lock. This does not stop it.
bool process_only_waits(int pid);

// For its tracer: only the threads that wait on a futex, which a stop does not disturb. NULL if there is none.
struct target *traced_waiters_open(struct arena *arena, int pid);
// For a tracer of all the process's threads, of which `tid` is stopped. It stops the others too, and leaves those stops
// for the tracer to wait for.
struct target *traced_process_open(struct arena *arena, int tid);

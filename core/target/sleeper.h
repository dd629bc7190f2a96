// A thread that sleeps in a system call, read without waking it.
//
// A ptrace stop wakes a thread as a signal does. Only a few calls go on afterwards as if nothing had happened: a write
// returns what it has written so far, and epoll_wait starts its timeout again.
#pragma once

#include "core/target/target.h"

// A copy of the top of a sleeper's stack, which may have changed by the time that it is read.
struct stack_copy {
    uint64_t start;
    size_t size;
    const uint8_t *bytes;
};

struct waiting_call waiting_call_read(int tid);
bool call_survives_stop(const struct waiting_call *call);
// Fills all but its name. Fails if it has woken since `call` was read. `memory` is its /proc/PID/mem.
MUST_CHECK bool sleeper_read(struct arena *arena, int tid, int memory, const struct waiting_call *call,
                             struct target_thread *thread, struct stack_copy *stack);

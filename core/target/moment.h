// A thread as it was at one moment, in a process that has run on since.
#pragma once

#include "core/target/target.h"

enum { MOMENT_STACK_BYTES = 16 * PAGE_BYTES };

struct moment {
    int tid;
    struct registers registers;
    uint64_t thread_pointer, stack_start;
    size_t stack_size;
    uint8_t stack[MOMENT_STACK_BYTES];
};

// For a thread that ptrace has stopped. `memory` is its /proc/PID/mem.
MUST_CHECK bool moment_take(int tid, int memory, struct moment *moment);
// Its stack is the moment's, and the files' memory is as it is now. `tid` is any thread of the process that still
// lives.
struct target *moment_target(struct arena *arena, int tid, int memory, const struct moment *moment);
// From here on the rest of its memory can be read too, as it is now.
void moment_target_read_present(struct target *target);

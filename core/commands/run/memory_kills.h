// Which deaths were the kernel's kills for lack of memory.
//
// The kernel counts those for the whole machine, and names no victim. So the count speaks only for a process that got
// its SIGKILL at the moment when it rose, and that is large enough to have been chosen.
#pragma once

#include "core/commands/run/ledger.h"

// A process that had been killed when the count rose, and was yet to be reaped.
struct victim {
    int pid;
    int64_t seen_ns;
};

struct memory_kills {
    struct arena *arena;
    int64_t count, unclaimed;
    int64_t rise_ns; // when it was last seen to have risen
    struct VECTOR_OF(struct victim) victims;
};

struct memory_kills memory_kills_start(struct arena *arena);
// Call it many times a second.
void memory_kills_poll(struct memory_kills *kills);
// For a death by SIGKILL. Each kill explains one.
bool memory_kills_claim(struct memory_kills *kills, const struct death *death);

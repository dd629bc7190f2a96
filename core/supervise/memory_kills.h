// The kernel's counts of the processes that it has killed for lack of memory.
#pragma once

#include "core/base/arena.h"

#include <stdbool.h>
#include <stdint.h>

struct memory_kills {
    const char *group_file; // that of our control group's count, or NULL
    int64_t in_group;       // those that are accounted for
    int64_t in_machine;
    int64_t unclaimed_in_machine;
    double last_look, machine_rise; // when
};

struct memory_kills memory_kills_start(struct arena *arena);
// Call it several times a second.
void memory_kills_poll(struct memory_kills *kills);
// For a process that has just died of a SIGKILL that nobody is known to have sent. Each kill explains one such death.
bool memory_kills_claim(struct memory_kills *kills, uint64_t peak_kib);

// Notices that a try will never end.
#pragma once

#include "config/settings.h"
#include "core/report/report.h"

// It starts as zero, but for the first three.
struct stuck_watch {
    struct arena *arena;
    const struct settings *settings;
    double deadline; // past which it counts as stuck anyway; or 0
    double next_check, next_look, look_period, still_since;
    uint64_t switches;
    struct report *report; // of the process that is stuck
};

// Call it often. Returns whether the watch has its report.
bool stuck_check(struct stuck_watch *watch);

// The stack of a store that a watchpoint has caught.
#pragma once

#include "config/settings.h"
#include "core/report/report.h"
#include "core/target/target.h"

struct store_finding {
    struct origin origin;
    struct notes notes;               // about that
    struct watched_word *source;      // if the store only copied the value
    struct origin *source_allocation; // of the block that holds that, or NULL
};

// The target's one thread is just past the store to the crash's word. It is read in a worker, and on failure
// nothing is found.
void store_origin_take(const struct report *crash, struct target *target, const struct settings *settings,
                       struct store_finding *found);

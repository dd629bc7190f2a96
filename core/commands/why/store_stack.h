// The stack of a store that a watchpoint has caught.
#pragma once

#include "config/settings.h"
#include "core/report/report.h"
#include "core/target/target.h"

// The target's one thread is just past the store to the crash's word. It is read in a worker, and on failure the origin
// stays as it is.
void store_origin_take(const struct report *crash, struct target *target, const struct settings *settings,
                       struct origin *origin, struct notes *notes);

// Numbered frames of several processes, mixed in a log with no prefix, as one stack for each.
#pragma once

#include "core/report/report.h"

// `levels[n]` holds every process's frame number n, in any order. Fills `count` stacks, and ends them all where it is
// not certain which frame is whose. Returns whether it got through all the levels.
bool stacks_untangle(struct arena *arena, const struct frames *levels, size_t level_count, struct frames *stacks,
                     size_t count);

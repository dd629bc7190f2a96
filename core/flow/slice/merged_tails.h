// An optimiser keeps one copy of two branches' identical ends, and gives it the lines of either.
#pragma once

#include "core/flow/graph/activation.h"

// Whether the node's line may be that of a branch which did not run.
bool node_may_be_merged(const struct activation *activation, size_t node);

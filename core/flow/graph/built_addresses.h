// Where an address takes several instructions to build, rewrites each operand that uses it to name it directly.
#pragma once

#include "core/flow/graph/graph.h"

// Fills the graph's code from `decoded`, by the edges that it has so far.
void built_addresses_fold(struct graph *graph, const struct instruction *decoded);

#pragma once

#include "core/flow/graph/graph.h"

// Gives each node that is reached its order and its dominator.
void dominators_find(struct graph *graph);

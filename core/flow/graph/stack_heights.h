#pragma once

#include "core/flow/graph/graph.h"

// Marks the nodes that are reached, with their stack and frame pointers. Where a call's return would meet another
// way at a different height, the call cannot return, and loses that edge.
void stack_heights_find(struct graph *graph);

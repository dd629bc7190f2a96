// The cases that a jump through a table can lead to.
#pragma once

#include "core/flow/graph/graph.h"

// Returns whether any edge is new.
bool jump_tables_connect(struct graph *graph);

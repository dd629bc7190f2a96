#pragma once

#include "core/flow/graph/graph.h"

// Corrects the graph for what no instruction spells out: a switch's cases, an exception's landing pads, and calls
// that never return.
void hidden_edges_add(struct graph *graph);

#pragma once

#include "core/flow/graph/activation.h"

// Where the function at `entry` makes the NULL that it returns, if it has only that one way to. Else NULL.
const struct place *null_return_place(struct examination *examination, uint64_t entry, bool *is_optimised);
// By its variables: unoptimised code gives each a slot of its own.
bool activation_is_optimised(const struct activation *activation, size_t node);

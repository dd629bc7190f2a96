// Where the search for a bad value starts: the operand that faulted.
#pragma once

#include "core/flow/name/chain.h"

// Empty if the fault is about no value, or its code cannot be followed.
struct chain fault_chain(struct examination *examination);
// The first link in an activation, or NULL.
const struct link *chain_link_in(const struct chain *chain, const struct activation *activation);

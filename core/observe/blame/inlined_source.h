// An inlined call has no return. Its result is where its own ways meet.
#pragma once

#include "core/flow/name/chain.h"

// The instruction that the chain's value was made at. If that is one of several inside an inlined call, any of those.
size_t chain_source_node(const struct chain *chain);

// An optimiser repeats a load on each of the ways that meet, or drops it on one that has just stored the value.
#pragma once

#include "core/flow/name/bindings.h"
#include "core/flow/name/chain.h"

// The places that the value was read from or stored to on every way that may have brought it.
struct paths join_shared_paths(struct scope *scope, const struct link *join);

// The names that a chain's value has in one statement.
#pragma once

#include "core/flow/name/chain.h"
#include "core/flow/name/spelling.h"

// Each has been checked against the memory as it is now, where that can be done.
struct candidates chain_candidates(const struct statement *statement, const struct chain *chain);
// A compiler that has proved a pointer NULL uses the number. These are the pointers that it may have meant.
struct candidates proven_null_candidates(const struct statement *statement, const struct link *address);
// What lies at the address that a link holds.
struct paths link_objects(const struct statement *statement, const struct link *link);
// Where the path lies now.
MUST_CHECK bool path_present_value(const struct statement *statement, const struct path *path, struct value *value);

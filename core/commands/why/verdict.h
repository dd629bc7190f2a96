// What a watched run proves about the first run's crash.
#pragma once

#include "core/commands/why/history.h"

// Adds the `stored` origin to the crash's report, or a sentence or a note that says why there is none.
// `again` is the report of the process that the watched is of.
// Returns whether the store that it has found only copied the value.
bool verdict_give(struct report *crash, const struct report *again, const struct watched_crash *watched,
                  bool shows_values);
// Whether the last store may have come after the crash had read the word, so that only watching loads can tell.
bool verdict_needs_loads(const struct report *crash, const struct watched_crash *watched);
// "What stored the bad value was not found: ...".
PRINTF_LIKE(2) void verdict_refuse(struct report *crash, const char *reason, ...);

// How the note of verdict_refuse starts.
#define STORE_REFUSAL "The store"

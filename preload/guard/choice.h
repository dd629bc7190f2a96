// Which blocks are guarded. Each costs about a hundred plain allocations, and a page of memory.
#pragma once

#include "preload/wire/guard.h"

#include <stdbool.h>

// `text` is RUN_GUARD_VARIABLE's, or NULL.
enum wire_placement choice_start(const char *text);
uint16_t site_of(struct wire_guard *guard, uint64_t stack);
// Counts a new block, and returns its number among its site's.
uint64_t block_count(struct wire_guard *guard, uint64_t stack);
// Whether to guard it while `live` others are.
bool choice_make(const struct wire_guard *guard, uint64_t stack, uint64_t ordinal, uint64_t pages, uint64_t live);

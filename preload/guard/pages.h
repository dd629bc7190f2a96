// The pages of the guarded heap. A guard is a marker in the page table, where the kernel has those (Linux 6.13), and
// else a mapping without access.
#pragma once

#include "preload/wire/guard.h"

#include <stdbool.h>

bool pages_reserve(struct wire_guard *guard);
// Fresh pages with a guard after them, or 0.
uint64_t pages_take(const struct wire_guard *guard, uint64_t count);
void pages_retire(const struct wire_guard *guard, uint64_t start, uint64_t count);
uint64_t pages_used(const struct wire_guard *guard);
// Unmaps those that were never taken, with their records.
void pages_trim(struct wire_guard *guard);
// How many blocks may live at once.
uint64_t pages_live_limit(const struct wire_guard *guard);

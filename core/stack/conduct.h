// Whether a function is a project's die() or fatal(): one that never returns, and only reports for its caller.
#pragma once

#include "core/debuginfo/places.h"

// These give the bits of `enum conduct`, for a frame at `address`.
unsigned place_conduct(struct module *module, const struct place *place, bool is_inlined, uint64_t address);
// For a function without DWARF.
unsigned code_conduct(struct module *module, struct code_range function, uint64_t address);

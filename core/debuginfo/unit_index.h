// Which compilation unit holds an address. Private to this folder.
#pragma once

#include "core/debuginfo/dies.h"

// The linker leaves the ranges of discarded code at 0 or 1, or at the top of the address space.
bool range_is_live(uint64_t start, uint64_t end);
// Of several units that claim the address, it gives the first, whose copy of the code the linker has kept.
MUST_CHECK bool unit_index_find(struct module *module, uint64_t address, Dwarf_Die *unit);

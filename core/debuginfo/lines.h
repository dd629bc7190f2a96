// From an address to its row of the line table. Private to this folder.
#pragma once

#include "core/debuginfo/places.h"
#include "core/debuginfo/units.h"

const char *file_by_index(Dwarf_Die *unit, uint64_t index);
// Sets the line and column of the innermost place, and returns its file as the table has it, or NULL.
const char *line_find(const struct module *module, struct unit *unit, uint64_t address, struct place *place);

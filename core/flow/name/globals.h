#pragma once

#include "core/flow/name/descent.h"

// Descends into the global or thread-local variable that the descent's address lies in, if the unit describes it.
void global_descend(const struct descent *descent);
// The global of the scope's unit that holds the address, or NULL.
const struct variable *global_at(const struct scope *scope, uint64_t address, uint64_t *start);

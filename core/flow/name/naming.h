// The expressions that a term is the value of, by the variables and types of a scope. Each is true of the machine
// code; spelling.h chooses the one that the author wrote.
#pragma once

#include "core/flow/name/descent.h"

// Of at most `size` bytes, of which the term's low ones are all.
struct paths paths_of_value(struct scope *scope, struct term *term, unsigned size);
// Only those of what a load read, and not of the variables that hold it now.
void load_paths_add(struct scope *scope, struct term *load, struct paths *found);
// Adds to what the descent has found whatever lies at its address, as the variables were at a node.
void paths_at_address(const struct descent *descent, size_t node);
// "i", "i + 1" or "3". NULL if neither a name nor the number is known.
const char *index_text(struct scope *scope, const struct linear *index);
// Trusting memory. Fails unless the scope is at the activation's own instruction.
MUST_CHECK bool linear_value(struct scope *scope, const struct linear *linear, uint64_t *value);
// Whether its memory has that word now.
bool path_holds(struct scope *scope, const struct path *path, uint64_t value);

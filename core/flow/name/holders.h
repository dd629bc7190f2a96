// Further places that hold a value, which optimised code does not read it from. Each is a name only if the statement
// spells it.
#pragma once

#include "core/flow/name/bindings.h"

// Variables that DWARF does not place until just after the scope's instruction, and then with this value.
void late_variables_add(struct scope *scope, struct term *term, struct paths *found);
// Where the statement that made it stores it, if a scheduler has put that store just after the scope's instruction.
void late_stores_add(struct scope *scope, struct term *term, struct paths *found);
// Pointers that have been stepped on from it by one element, as in *p++.
void stepped_variables_add(struct scope *scope, struct term *term, struct paths *found);
// Where it was stored on every way to the node. It may have been overwritten there since. After a call, a compiler
// would have to read such a place again.
void stored_copies_add(struct scope *scope, struct term *term, size_t node, bool may_pass_calls, struct paths *found);

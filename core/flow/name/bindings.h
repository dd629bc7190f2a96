// The variables of one frame as terms, by where DWARF puts them at an instruction.
#pragma once

#include "core/flow/name/path.h"

// The way by which a join is taken to have been reached.
struct taken_way {
    size_t join, from;
    const struct taken_way *later; // NULL for the join that is nearest to the scope's instruction
};

// The user's view of an activation: one function or inlined call, at one instruction.
struct scope {
    struct activation *activation;
    const struct place *place;
    size_t node;
    const struct taken_way *way; // if there is one, each variable has the value that it got on that
    struct table bindings_by_node;
    int depth, paths_left; // bound the search for names
};

// A variable, or a piece of one. It has a value, an address, or both.
struct binding {
    const struct variable *variable;
    uint64_t piece_offset, piece_size;
    struct term *value, *address;
    enum standing standing;
    bool is_fixed; // it has this address throughout
};

struct bindings VECTOR_OF(struct binding);

struct scope scope_open(struct activation *activation, const struct place *place, size_t node);
const struct bindings *scope_bindings(struct scope *scope, size_t node);
// Whether DWARF says where the variable is at the scope's own instruction.
bool scope_places(struct scope *scope, const struct variable *variable);
// The value of any variable at a node, even one that the source cannot name. NULL unless it is known whole.
struct term *scope_variable_value(struct scope *scope, const struct variable *variable, size_t node);
// Whether the variable has provably been given another value between `node` and the scope's own instruction.
bool binding_has_changed(struct scope *scope, const struct binding *binding, size_t node);
// Whether it provably has the same value there.
bool binding_is_kept(struct scope *scope, const struct binding *binding);
// Whether the term reads a variable that has a fixed slot. The source then names that, and not what was stored in it.
bool scope_loads_variable(struct scope *scope, const struct term *term);
// Goes through copies and sums, but not behind such a variable.
struct linear scope_linear(struct scope *scope, struct term *term);

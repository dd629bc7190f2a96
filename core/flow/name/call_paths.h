// Names for what a call returned.
#pragma once

#include "core/flow/name/bindings.h"

struct callee {
    const char *name; // NULL if the call does not say
    uint64_t entry;
    const struct place *function; // NULL without its DWARF
};

struct callee callee_of(struct activation *activation, size_t node);
// "find" of "std::map<int, int>::find".
const char *function_own_name(struct arena *arena, const char *name);
// `size` bytes of the result are wanted.
void call_paths_add(struct scope *scope, const struct term *result, unsigned size, struct paths *found);

// The parts of the standard library's objects that inlined code reads, by the type alone.
#pragma once

#include "core/value/value.h"

enum part_role {
    PART_POINTER,  // the plain pointer that it stands for
    PART_VALUE,    // what `*` gives
    PART_ELEMENTS, // they lie in the object; the type is one element's
    PART_FIRST,    // a pointer to the first element
    PART_END,
};

struct library_part {
    enum part_role role;
    uint64_t offset;
    const struct type *type;
    uint64_t node_header; // how far behind a pointer's target the element lies
};

struct library_parts VECTOR_OF(struct library_part);

struct library_parts library_parts(struct arena *arena, struct target *target, const struct type *type);

// From an object and an offset into it to the member or element that lies there, by the types.
#pragma once

#include "core/flow/name/bindings.h"

struct descent {
    struct scope *scope;
    const struct linear *address; // of what is sought; NULL if it is not in memory
    // What is sought: an object of this class, or else a number or pointer of this size, or with neither any of these.
    const struct type *class;
    unsigned size;
    struct paths *found;
};

void descend_into(const struct descent *descent, const struct path *object, struct linear offset);
// The same, from where a pointer or reference leads.
void descend_through(const struct descent *descent, const struct path *pointer, struct linear offset);

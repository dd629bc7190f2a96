// An expression that the machine code has been seen to compute, such as orders[index]->customer.
#pragma once

#include "core/debuginfo/variable.h"
#include "core/flow/slice/linear.h"

enum path_step {
    STEP_VARIABLE,
    STEP_CALL, // of a function, or of a method whose object has no name
    STEP_MEMBER,
    STEP_FOLLOW, // what a pointer, an iterator or an optional leads to
    STEP_INDEX,
    STEP_METHOD,
    STEP_VTABLE, // the pointer to it, in a polymorphic object
    // A pointer inside an object of the standard library, which the source knows by the object's name.
    STEP_HELD_POINTER, // of a smart pointer or an iterator
    STEP_FIRST,        // to a container's first element
    STEP_END,          // past its last
};

// How far DWARF's word for a variable can be trusted.
enum standing {
    STANDING_CONSTANT, // it has the same constant value, which proves little
    STANDING_DOUBTFUL, // its register was written while it lay there, and gcc may not have noticed
    STANDING_HELD,     // in a register
    STANDING_FIRM,     // it has a place of its own, or is an argument as it was passed
};

struct path {
    enum path_step step;
    const struct path *owner; // NULL for the first two steps
    const char *name;         // for an index, its text if that is known
    const struct type *type;  // NULL if unknown

    const struct variable *variable;
    enum standing standing;
    bool has_changed;      // the variable has been given another value since
    bool may_have_changed; // DWARF does not show that it has kept this one

    const struct linear *address; // where it lies, if that is in memory
    const struct linear *index;
    uint64_t node_header; // a held pointer leads to a node, in which the element lies this far
    int line, column;     // of a call
    bool has_arguments;
};

struct paths VECTOR_OF(const struct path *);

const struct path *path_extend(struct arena *arena, const struct path *owner, struct path step);
const struct path *path_root(const struct path *path);
// `this`, or a lambda's closure.
bool path_is_this(const struct path *path);
// Whether it is a function's own variable, or a member of one.
bool path_is_local(const struct path *path);
// As C or C++. NULL if an index is not known.
const char *path_text(struct arena *arena, const struct path *path);

// A value as short text.
#pragma once

#include "core/privacy/secrets.h"
#include "core/value/value.h"

// Of the containers that are in sight. An iterator at an end has no element, though it cannot tell by itself.
struct container_bounds {
    struct addresses starts, ends;
};

struct format_options {
    struct secrets *secrets;     // is told of those that are left out
    const char *name;            // the variable's, which may make it a secret
    const struct module *module; // whose code it belongs to; may be NULL
    const char *line;            // the members that it names come first if not all fit; may be NULL
    struct container_bounds bounds;
    // Whether an object lies in a frame of optimised code, which need not have stored all of it. May be NULL.
    bool (*is_in_optimised_frame)(void *context, uint64_t address);
    void *context;
    bool may_be_unconstructed; // so that an object which makes no sense need not be corrupt
};

// NULL if the value itself cannot be read, and MASK if all of it is secret.
const char *value_format(struct arena *arena, struct space *space, const struct value *value,
                         const struct format_options *options);
// Whether the line, which may be NULL, names a member of this type or of its bases.
bool line_names_member(const char *line, const struct type *type);
// Adds those of this value, if it is such a container.
void container_bounds_add(struct arena *arena, struct target *target, const struct value *value,
                          struct container_bounds *bounds);

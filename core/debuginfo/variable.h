// The variables that are in scope at a place. They live as long as their module.
#pragma once

#include "core/debuginfo/location.h"
#include "core/debuginfo/type.h"

struct variable {
    const char *name;
    int line;
    bool is_argument;
    bool is_artificial;           // the compiler's own
    bool is_declaration;          // it is defined elsewhere
    struct variable_entry *entry; // opaque
};

struct variables VECTOR_OF(struct variable);

// Arguments and locals, from the function's own scope inward. The place must have scopes.
const struct variables *place_variables(const struct place *place);
// The one that the name means at the place's line, or NULL.
const struct variable *place_variable(const struct place *place, const char *name);
// The only variable of this name in the place's unit, or NULL.
const struct variable *place_global(const struct place *place, const char *name);
// With its namespaces and class.
const char *global_qualified_name(struct arena *arena, const struct variable *global);

const struct type *variable_declared_type(const struct variable *variable);
// With the length that a variable-length array has in this frame.
const struct type *variable_type(const struct machine *machine, const struct variable *variable);
struct location variable_location(const struct machine *machine, const struct variable *variable);
// Whether it lives outside the stack: a global, a static or a thread-local variable.
bool variable_is_static(const struct variable *variable);
// Whether other units can name it.
bool variable_is_external(const struct variable *variable);
// Whether it is anywhere at all, rather than a constant or gone.
bool variable_has_location(const struct variable *variable);
// Whether it has one place throughout its scope, which then says nothing of when it has a value.
bool variable_has_fixed_location(const struct variable *variable);

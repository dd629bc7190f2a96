// Typed values in a target: variables, and what is reached from them.
#pragma once

#include "core/debuginfo/location.h"
#include "core/debuginfo/scopes.h"

struct object {
    struct location location;
    bool has_type;
    Dwarf_Die type; // without typedefs and qualifiers
    unsigned bit_offset, bit_size;
};

// Where a member lies in its outermost struct.
struct member {
    uint64_t offset, size;
    Dwarf_Die die;
};

#define OBJECT_UNKNOWN ((struct object){.location.register_number = REGISTER_NONE})

// References are followed.
struct object object_of_variable(const struct machine *machine, Dwarf_Die *variable);
struct object object_of_number(uint64_t number);
// Also looks in base classes and anonymous members.
bool type_member(Dwarf_Die *type, const char *name, struct member *member);
bool member_of_die(Dwarf_Die *die, struct member *member);
struct object object_member(struct target *target, const struct object *owner, const struct member *member);
// What a pointer points at, or an array's element. Without a value, the result still has its type.
struct object object_element(struct target *target, const struct object *object, int64_t index);
// The plain pointer inside a std::unique_ptr or std::shared_ptr; anything else as it is.
struct object object_unwrap_pointer(struct target *target, const struct object *object);

MUST_CHECK bool object_read(struct target *target, const struct object *object, void *buffer, size_t size);
// An integer, enum or pointer, extended by its sign.
MUST_CHECK bool object_number(struct target *target, const struct object *object, uint64_t *number);
int object_tag(const struct object *object);
// 0 if unknown.
uint64_t object_size(const struct object *object);
bool object_is_pointer(const struct object *object);
bool object_is_struct(const struct object *object);

// An argument or local of the place, innermost scope first.
bool place_variable(const struct place *place, const char *name, Dwarf_Die *variable);
// A variable of the unit that holds `function`.
bool unit_variable(Dwarf_Die *function, const char *name, Dwarf_Die *variable);
// The arguments and locals of one scope, including those that only its abstract instance still has.
struct dies scope_variables(struct arena *arena, Dwarf_Die *scope);

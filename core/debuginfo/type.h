// The types of a program, without typedefs and qualifiers. They live as long as their module.
// NULL stands for void, or for a type that is not described, and every function here takes it.
#pragma once

#include "core/debuginfo/places.h"

struct type;

enum type_sort {
    TYPE_NONE,
    TYPE_OTHER,
    TYPE_INTEGER,
    TYPE_BOOLEAN,
    TYPE_CHARACTER,
    TYPE_ENUM,
    TYPE_FLOAT,
    TYPE_COMPLEX,
    TYPE_POINTER,
    TYPE_REFERENCE,
    TYPE_ARRAY,
    TYPE_STRUCT, // also a class or a union
    TYPE_FUNCTION,
};

enum type_sort type_sort(const struct type *type);
// 0 if unknown, and for an array.
uint64_t type_size(const struct type *type);
// 0 unless the program asked for one.
uint64_t type_stated_alignment(const struct type *type);
bool type_is_signed(const struct type *type);
// As the compiler wrote it, or NULL. It may or may not hold template arguments.
const char *type_name(const struct type *type);
// With its namespaces and outer classes, and no template arguments: "std::__cxx11::list". Never NULL.
const char *type_qualified_name(const struct type *type);
// What a pointer or reference leads to, or an array's element.
const struct type *type_target(const struct type *type);
// False if the array's length is not known.
MUST_CHECK bool type_length(const struct type *array, uint64_t *length);
// The name of an enum's constant, or NULL.
const char *type_enumerator(const struct type *type, uint64_t number);

const struct type *type_pointer_to(const struct type *type);
// A character of this many bytes, for a string that does not describe its own. It lives as long as `neighbour`.
const struct type *type_character_beside(const struct type *neighbour, uint64_t size);
// For an array whose length is known only at run time.
const struct type *type_with_length(const struct type *array, uint64_t length);

// Whether it is a struct of which only the name is known.
bool type_is_declaration(const struct type *type);
// Its definition from another unit, if it is a declaration in C++ and the search finds one; else itself.
const struct type *type_complete(const struct type *type);
// The C++ class of this whole name, which has external linkage, in the module of `neighbour`.
const struct type *type_find_beside(const struct type *neighbour, const char *name);
// Its name, or for a struct that has none that of its typedef. NULL if there is neither.
const char *type_source_name(const struct type *type);
// What the unit of a function has under the name of a C++ class from another unit. NULL if it describes none.
const struct type *type_in_unit_of(const struct place *function, const struct type *class);
// The type of an external global in the unit that defines it, or NULL. The search gives up in a large module.
const struct type *type_of_defined_global(struct module *module, const char *name);
// Whether both are described by one unit.
bool types_share_unit(const struct type *left, const struct type *right);
// The class that a function is a method of.
const struct type *place_class(const struct place *function);
// What a function returns.
const struct type *place_result_type(const struct place *function);

struct member {
    const char *name; // NULL for a base class or an anonymous struct
    const struct type *type;
    uint64_t offset;
    unsigned bit_offset, bit_size;
    uint64_t alignment; // as stated, or 0
    bool is_base, is_vtable_pointer;
    uint64_t virtual_base_slot; // how far before the vtable's address this base's offset is kept; else 0
};

struct members VECTOR_OF(struct member);

// Its bases and data members in order, without the static ones.
const struct members *type_members(const struct type *type);

// A typedef or class that is declared inside it.
const struct type *type_inner_type(const struct type *type, const char *name);

// Template arguments, with packs spread out.
struct template_argument {
    const struct type *type;
    uint64_t number;
};

// Zeroed if there is no such argument.
struct template_argument type_argument(const struct type *type, size_t index);

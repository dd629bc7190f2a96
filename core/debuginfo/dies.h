// Reading DWARF's entries. Private to this folder.
#pragma once

#include "core/debuginfo/elf_file.h"
#include "core/debuginfo/places.h"

#include <dwarf.h>

#define FOR_EACH_CHILD(child, parent)                                                                                  \
    for (Dwarf_Die child, *more_ = dwarf_child(parent, &(child)) == 0 ? &(child) : NULL; more_;                        \
         more_ = dwarf_siblingof(&(child), &(child)) == 0 ? more_ : NULL)

struct dies VECTOR_OF(Dwarf_Die);

struct scopes {
    struct module *module;
    struct dies dies;            // the function itself, then its blocks inward
    struct variables *variables; // once asked for
    struct dies *call_sites;     // the same
};

// Attributes, also those of the declaration or abstract instance. `fallback` or NULL when absent.
uint64_t die_number(Dwarf_Die *die, unsigned attribute, uint64_t fallback);
const char *die_text(Dwarf_Die *die, unsigned attribute);
bool die_reference(Dwarf_Die *die, unsigned attribute, Dwarf_Die *target);
// The DIE that declares it, behind any abstract origin and specification.
Dwarf_Die die_declaration(Dwarf_Die *die);
bool die_is_class(Dwarf_Die *die);
enum language die_language(Dwarf_Die *die);
// Remembered, because stepping over a child means reading all that is inside it.
const struct dies *die_children(struct module *module, Dwarf_Die *parent);
// What encloses it, from its unit inward.
struct dies die_parents(struct module *module, Dwarf_Die *die);

// The type that a DIE is, without typedefs and qualifiers. NULL for void.
const struct type *type_from_die(struct module *module, Dwarf_Die *die);
// The type that a DIE has.
const struct type *die_type(struct module *module, Dwarf_Die *die);
// The unwind rules at an address, from .eh_frame or else from DWARF that is open. The caller frees them. May be NULL.
Dwarf_Frame *frame_rules_at(struct module *module, uint64_t address);

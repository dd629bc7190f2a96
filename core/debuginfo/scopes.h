// From an address to its source lines, inlined calls and lexical scopes.
#pragma once

#include "core/debuginfo/module.h"

#define FOR_EACH_CHILD(child, parent)                                                                                  \
    for (Dwarf_Die child, *more_ = dwarf_child(parent, &(child)) == 0 ? &(child) : NULL; more_;                        \
         more_ = dwarf_siblingof(&(child), &(child)) == 0 ? more_ : NULL)

struct dies VECTOR_OF(Dwarf_Die);

// A function's part in an address.
struct place {
    const char *function, *file; // the file is absolute if the compiler's directory was
    int line, column, function_line;
    bool is_line_guessed; // the compiler gave this instruction no line, so it is that of the one before
    struct dies scopes;   // the function itself, then its blocks inward; empty without DWARF for it
};

// The innermost inlined call comes first, and the real function last. Empty if the DWARF does not cover the address.
struct places VECTOR_OF(struct place);

const struct places *module_places(struct module *module, uint64_t address);

// Attributes, also those of the declaration or abstract instance. `fallback` or NULL when absent.
uint64_t die_number(Dwarf_Die *die, unsigned attribute, uint64_t fallback);
const char *die_text(Dwarf_Die *die, unsigned attribute);
bool die_reference(Dwarf_Die *die, unsigned attribute, Dwarf_Die *target);
// The DIE that declares it, behind any abstract origin and specification.
Dwarf_Die die_declaration(Dwarf_Die *die);
// What encloses it, from its unit inward.
struct dies die_parents(struct arena *arena, Dwarf_Die *die);

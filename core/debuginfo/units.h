// Which compilation unit and function hold an address.
#pragma once

#include "core/debuginfo/dies.h"

struct function_range {
    uint64_t start, end;
    Dwarf_Die die;
};

struct unit {
    Dwarf_Die lines;   // the unit that owns the line table
    Dwarf_Die entries; // the same, or its split part
    bool is_indexed;
    bool is_indexed_whole; // C seldom has a function inside another, so at first none is sought there
    struct function_ranges VECTOR_OF(struct function_range) functions, discarded;
};

struct unit *unit_find(struct module *module, uint64_t address);
// The out-of-line function, or NULL.
Dwarf_Die *unit_function_at(struct module *module, struct unit *unit, uint64_t address);

// What a module offers to the loader, and asks of it.
#pragma once

#include "core/debuginfo/module.h"

struct definition {
    uint64_t start, size; // the start is 0 if there is none
    bool is_weak;         // so it is meant to be defined many times, as an inline function or a template is
    bool is_function;
    bool is_copy; // the program's room for a library's variable
};

// `exported_only` leaves out the symbols that are the module's own business.
struct definition module_definition(struct module *module, const char *name, bool exported_only);
// The exported variable that starts at an address, or NULL.
const char *module_exported_variable_at(const struct module *module, uint64_t address);
// Whether it asks for a certain version of a symbol.
bool module_imports_version_of(const struct module *module, const char *name);
// The libraries that it names as needed.
struct strings module_needed(struct arena *arena, const struct module *module);

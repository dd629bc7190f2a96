// One program or library, with its symbols and, when asked for, its DWARF. Addresses here are the file's own.
#pragma once

#include "core/arch/instruction.h"
#include "core/base/table.h"
#include "core/base/vector.h"

#include <time.h>

// Opaque outside this folder.
struct Elf;
struct Dwarf;

// Where separate debug files may be.
struct debug_search {
    struct strings folders;
    const char *sysroot;
    const char *server; // a debuginfod URL; NULL keeps off the network
    double seconds;     // for one download or lookup
};

// A part of the file that is loaded.
struct loaded_segment {
    uint64_t address, size;
    const uint8_t *bytes;
};

struct module {
    struct arena *arena;
    const struct debug_search *search;
    const char *path, *build_id;
    struct Elf *elf;       // NULL if the file could not be had
    struct timespec built; // zero if unknown
    const char *problem;   // why its file or debug info is of no use, as a sentence
    bool is_other_build;
    struct VECTOR_OF(struct loaded_segment) segments;
    uint64_t memory_end; // of the last, with what starts as zeros

    bool has_sought_debug_file, has_sought_dwarf;
    struct Elf *debug_elf;
    struct Dwarf *dwarf;
    struct Dwarf_CFI_s *unwind_rules;
    struct unit_index *unit_index;
    struct table units_by_offset, symbols_by_address, places_by_address, children_by_entry, types_by_entry,
        code_by_start;
    struct type_index *type_index;
    struct symbol_extents *function_extents, *variable_extents;
};

struct symbol {
    const char *name; // as linked, without a version
    uint64_t start, size;
};

struct symbols VECTOR_OF(struct symbol);

// Takes over `descriptor`, which may be -1. A file whose build id is not `build_id` is refused; NULL accepts any.
struct module *module_open(struct arena *arena, const char *path, int descriptor, const char *build_id,
                           const struct debug_search *search);
// Whether its file, or failing that its separate debug file, could be had.
bool module_has_any_file(struct module *module);
// Whether there is DWARF, readable or not. This finds a separate debug file, but reads none of it.
bool module_has_debug_info(struct module *module);
// The file's bytes at an address, and how many follow in that segment. NULL if it has none there.
const uint8_t *module_bytes(const struct module *module, uint64_t address, size_t *size);
// Whether it is for another processor, so that its code cannot be decoded here.
bool module_is_foreign(const struct module *module);
MUST_CHECK bool module_instruction_at(const struct module *module, uint64_t address, struct instruction *instruction);

// The function that holds `address`, or NULL.
const struct symbol *module_function_at(struct module *module, uint64_t address);
// The functions that have `part` in their linked name.
struct symbols module_functions_holding(struct module *module, struct arena *arena, const char *part);
// The variable that holds `address`, or for a thread-local one that offset in its block. Zeroed if there is none.
struct symbol module_variable_at(struct module *module, uint64_t address, bool is_thread_local);
// 0 if it is not defined here. Exported symbols cost less to search than all.
uint64_t module_symbol_address(struct module *module, const char *name, bool exported_only);
// The symbol that the loader stores in the table slot at `address`, or NULL.
const char *module_import_at(const struct module *module, uint64_t address);
bool module_exports(const struct module *module, const char *name);

// A library reaches even its own exported variables through the loader, which may choose another module's copy.
struct variable_import {
    uint64_t slot;   // holds where the variable really starts
    uint64_t offset; // of the address that was asked for, in the variable
};

MUST_CHECK bool module_variable_import(const struct module *module, uint64_t address, struct variable_import *import);
// The name of the thread-local variable at `offset` in its block, if it is reached in that way. Else NULL.
const char *module_thread_variable_import(const struct module *module, uint64_t offset);

// The bytes of a section and their address, or NULL.
const uint8_t *module_section(const struct module *module, const char *name, uint64_t *address, size_t *size);

// Whether Go's linker made it.
static inline bool module_is_go(const struct module *module)
{
    uint64_t address;
    size_t size;
    return module_section(module, ".go.buildinfo", &address, &size);
}

struct code_segment {
    uint64_t address, file_offset, size;
};

// The first that holds code.
MUST_CHECK bool module_code_segment(const struct module *module, struct code_segment *segment);

// Where the last section that holds code ends, or 0.
uint64_t module_code_end(const struct module *module);

// Whether it is a 64-bit ELF file.
bool file_is_module(const char *path);
// Whether it also has all the bytes that the loader would map.
bool file_is_whole_module(const char *path);
// NULL if it has none.
const char *file_build_id(struct arena *arena, const char *path);

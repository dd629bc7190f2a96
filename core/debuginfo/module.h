// One program or library, with its symbols and, when asked for, its DWARF. Addresses here are the file's own.
#pragma once

#include "core/base/table.h"
#include "core/base/vector.h"

#include <elfutils/libdw.h>
#include <time.h>

// Where separate debug files may be.
struct debug_search {
    struct strings folders;
    const char *sysroot;
    const char *server; // a debuginfod URL; NULL keeps off the network
    double server_seconds;
};

struct module {
    struct arena *arena;
    const struct debug_search *search;
    const char *path, *build_id;
    Elf *elf;              // NULL if the file could not be had
    struct timespec built; // zero if unknown
    const char *problem;   // why its file or debug info is of no use, as a sentence

    bool has_sought_debug_file, has_sought_dwarf;
    Elf *debug_elf;
    Dwarf *dwarf;
    struct units *units;
    struct table symbols_by_address, scopes_by_address;
};

struct symbol {
    const char *name; // as linked, without a version
    uint64_t start, size;
};

// Takes over `descriptor`, which may be -1. A file whose build id is not `build_id` is refused; NULL accepts any.
struct module *module_open(struct arena *arena, const char *path, int descriptor, const char *build_id,
                           const struct debug_search *search);
// The separate debug file, or NULL.
Elf *module_debug_elf(struct module *module);
// NULL if there is none that can be read. This is the costly call.
Dwarf *module_dwarf(struct module *module);
// The file's bytes at an address, and how many follow in that segment. NULL if it has none there.
const uint8_t *module_bytes(const struct module *module, uint64_t address, size_t *size);

// The function that holds `address`, or NULL.
const struct symbol *module_function_at(struct module *module, uint64_t address);
// 0 if it is not defined here. Exported symbols cost less to search than all.
uint64_t module_symbol_address(struct module *module, const char *name, bool exported_only);
// The symbol that the loader stores in the table slot at `address`, or NULL.
const char *module_import_at(const struct module *module, uint64_t address);

// NULL unless it is a 64-bit ELF file. Takes over `descriptor`.
Elf *elf_open(struct arena *arena, int descriptor);
const char *elf_build_id(struct arena *arena, Elf *elf);
Elf_Scn *elf_section_named(Elf *elf, const char *name);
const char *build_id_text(struct arena *arena, const uint8_t *bytes, size_t size);
// The debug file that belongs to the module, or NULL. Sets module->problem if it found only a wrong one.
Elf *debug_file_find(struct module *module);
// Gives `dwarf` the file that dwz moved its shared parts into, if the search finds it.
void debug_file_attach_shared(struct module *module, Dwarf *dwarf);
// A file with this build id in the search's folders or the system's, or NULL.
const char *debug_file_by_build_id(struct arena *arena, const struct debug_search *search, const char *build_id);

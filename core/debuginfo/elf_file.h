// A module's files, as libelf and libdw hold them. Private to this folder.
#pragma once

#include "core/debuginfo/module.h"

#include <elfutils/libdw.h>

// NULL unless it is a 64-bit ELF file. Takes over `descriptor`.
Elf *elf_open(struct arena *arena, int descriptor);
// `path` may be NULL.
Elf *elf_open_path(struct arena *arena, const char *path);
const char *elf_build_id(struct arena *arena, Elf *elf);
Elf_Scn *elf_section_named(Elf *elf, const char *name);
// NULL if it has no DWARF.
Elf_Scn *elf_debug_info(Elf *elf);
// It is closed with the arena. NULL on failure.
Dwarf *elf_dwarf(struct arena *arena, Elf *elf);

// The separate debug file, or NULL.
Elf *module_debug_elf(struct module *module);
// NULL if there is none that can be read. This is the costly call.
Dwarf *module_dwarf(struct module *module);

// The debug file that belongs to the module, or NULL. Sets module->problem if it found only a wrong one.
Elf *debug_file_find(struct module *module);
// Gives `dwarf` the file that dwz moved its shared parts into, if the search finds it.
void debug_file_attach_shared(struct module *module, Dwarf *dwarf);
// A file with this build id in the search's folders or the system's, or NULL.
const char *debug_file_by_build_id(struct arena *arena, const struct debug_search *search, const char *build_id);

struct symbol_table {
    Elf *elf;
    size_t names, count;
    const Elf64_Sym *symbols;
};

// `type` is SHT_SYMTAB or SHT_DYNSYM. Empty if the file, which may be NULL, has none.
struct symbol_table elf_symbol_table(Elf *elf, uint32_t type);
// Its definition, or NULL.
const Elf64_Sym *module_symbol(struct module *module, const char *name, bool exported_only);
// Whether the loader copies another module's variable to this address.
bool module_copies_variable_to(const struct module *module, uint64_t address);
// The texts of the dynamic section's entries with a tag.
struct strings elf_dynamic_texts(struct arena *arena, Elf *elf, int64_t tag);

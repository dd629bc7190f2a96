#include "core/debuginfo/linkage.h"

#include "core/base/text.h"
#include "core/debuginfo/elf_file.h"

#include <gelf.h>

struct definition module_definition(struct module *module, const char *name, bool exported_only)
{
    const Elf64_Sym *symbol = module_symbol(module, name, exported_only);
    if (!symbol)
        return (struct definition){0};
    unsigned binding = ELF64_ST_BIND(symbol->st_info), type = ELF64_ST_TYPE(symbol->st_info);
    return (struct definition){symbol->st_value, symbol->st_size, binding == STB_WEAK || binding == STB_GNU_UNIQUE,
                               type == STT_FUNC || type == STT_GNU_IFUNC,
                               type == STT_OBJECT && module_copies_variable_to(module, symbol->st_value)};
}

const char *module_exported_variable_at(const struct module *module, uint64_t address)
{
    struct symbol_table table = elf_symbol_table(module->elf, SHT_DYNSYM);
    for (const Elf64_Sym *symbol = table.symbols; symbol && symbol < table.symbols + table.count; symbol++)
        if (symbol->st_value == address && symbol->st_shndx && ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT)
            return elf_strptr(table.elf, table.names, symbol->st_name);
    return NULL;
}

bool module_imports_version_of(const struct module *module, const char *name)
{
    struct symbol_table table = elf_symbol_table(module->elf, SHT_DYNSYM);
    Elf_Scn *section = table.count ? elf_section_named(module->elf, ".gnu.version") : NULL;
    Elf_Data *versions = section ? elf_getdata(section, NULL) : NULL;
    GElf_Versym version;
    for (size_t i = 0; versions && i < table.count; i++)
        if (!table.symbols[i].st_shndx &&
            text_equal(elf_strptr(table.elf, table.names, table.symbols[i].st_name), name))
            return gelf_getversym(versions, (int)i, &version) && version > VER_NDX_GLOBAL;
    return false;
}

struct strings elf_dynamic_texts(struct arena *arena, Elf *elf, int64_t tag)
{
    Elf_Scn *section = elf ? elf_section_named(elf, ".dynamic") : NULL;
    Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    struct strings texts = {0};
    GElf_Dyn entry;
    for (int i = 0; data && gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++) {
        const char *text =
            entry.d_tag == tag ? elf_strptr(elf, elf64_getshdr(section)->sh_link, entry.d_un.d_val) : NULL;
        if (text)
            VECTOR_PUSH(arena, &texts, text);
    }
    return texts;
}

struct strings module_needed(struct arena *arena, const struct module *module)
{
    return elf_dynamic_texts(arena, module->elf, DT_NEEDED);
}

// What the loader fills in, by a module's dynamic relocations.
#include "core/arch/architecture.h"
#include "core/debuginfo/elf_file.h"

struct relocation {
    uint64_t slot, type;
    const Elf64_Sym *symbol;
};

typedef bool relocation_test(const struct relocation *relocation, uint64_t address);

// The symbol's name, or NULL if none passes the test.
static const char *relocation_find(const struct module *module, relocation_test *test, uint64_t address,
                                   struct relocation *found)
{
    struct symbol_table table = elf_symbol_table(module->elf, SHT_DYNSYM);
    for (Elf_Scn *section = NULL; table.count && (section = elf_nextscn(module->elf, section));) {
        const Elf64_Shdr *header = elf64_getshdr(section);
        bool is_dynamic = header && header->sh_type == SHT_RELA && (header->sh_flags & SHF_ALLOC);
        const Elf_Data *data = is_dynamic ? elf_getdata(section, NULL) : NULL;
        const Elf64_Rela *entries = data ? data->d_buf : NULL;
        for (size_t i = 0; entries && i < data->d_size / sizeof *entries; i++) {
            size_t index = ELF64_R_SYM(entries[i].r_info);
            if (!index || index >= table.count)
                continue;
            *found = (struct relocation){entries[i].r_offset, ELF64_R_TYPE(entries[i].r_info), &table.symbols[index]};
            if (test(found, address))
                return elf_strptr(table.elf, table.names, found->symbol->st_name);
        }
    }
    return NULL;
}

static bool is_import_into(const struct relocation *relocation, uint64_t slot)
{
    return relocation->slot == slot && architecture.relocation_is_import(relocation->type);
}

const char *module_import_at(const struct module *module, uint64_t address)
{
    return relocation_find(module, is_import_into, address, &(struct relocation){0});
}

static bool symbol_holds(const Elf64_Sym *symbol, unsigned type, uint64_t address)
{
    return symbol->st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol->st_info) == type &&
           address - symbol->st_value < symbol->st_size;
}

static bool is_import_of_variable(const struct relocation *relocation, uint64_t address)
{
    return symbol_holds(relocation->symbol, STT_OBJECT, address) && architecture.relocation_is_import(relocation->type);
}

bool module_variable_import(const struct module *module, uint64_t address, struct variable_import *import)
{
    struct relocation found;
    if (!relocation_find(module, is_import_of_variable, address, &found))
        return false;
    *import = (struct variable_import){found.slot, address - found.symbol->st_value};
    return true;
}

static bool is_for_thread_variable(const struct relocation *relocation, uint64_t offset)
{
    return symbol_holds(relocation->symbol, STT_TLS, offset);
}

const char *module_thread_variable_import(const struct module *module, uint64_t offset)
{
    return relocation_find(module, is_for_thread_variable, offset, &(struct relocation){0});
}

// No other relocation of a variable's symbol applies to the variable itself.
static bool is_copy_to(const struct relocation *relocation, uint64_t address)
{
    return relocation->slot == address && relocation->symbol->st_value == address;
}

bool module_copies_variable_to(const struct module *module, uint64_t address)
{
    return relocation_find(module, is_copy_to, address, &(struct relocation){0});
}

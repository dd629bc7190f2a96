// ELF symbols. A report needs few of them, so a scan of the table beats sorting it.
#include "core/base/text.h"
#include "core/debuginfo/elf_file.h"

#include <gelf.h>
#include <string.h>

struct symbol_table elf_symbol_table(Elf *elf, uint32_t type)
{
    for (Elf_Scn *section = NULL; elf && (section = elf_nextscn(elf, section));) {
        const Elf64_Shdr *header = elf64_getshdr(section);
        const Elf_Data *data = header && header->sh_type == type ? elf_getdata(section, NULL) : NULL;
        if (data && data->d_buf)
            return (struct symbol_table){elf, header->sh_link, data->d_size / sizeof(Elf64_Sym), data->d_buf};
    }
    return (struct symbol_table){0};
}

static struct symbol_table fullest_table(struct module *module)
{
    struct symbol_table table = elf_symbol_table(module->elf, SHT_SYMTAB);
    if (!table.count)
        table = elf_symbol_table(module_debug_elf(module), SHT_SYMTAB);
    return table.count ? table : elf_symbol_table(module->elf, SHT_DYNSYM);
}

// Of several names for one function, the lowest score is the one that people call.
static size_t alias_score(const Elf64_Sym *symbol, const char *name)
{
    // A sanitizer's stand-in for a libc function must be recognisable as the sanitizer's.
    if (text_starts(name, "__interceptor_"))
        return 0;
    bool is_obsolete = strchr(name, '@') && !strstr(name, "@@");
    return strspn(name, "_") * 1000 + (ELF64_ST_BIND(symbol->st_info) == STB_LOCAL ? 500U : 0) +
           (is_obsolete || text_among(name, "gsignal cfree") ? 200U : 0) + strcspn(name, "@");
}

// An interpreter's stack has dozens of frames in one large module, and their values point into it. Scanning these is
// several times faster than its table.
struct symbol_extents {
    struct symbol_table table;
    size_t count;
    struct {
        uint32_t start, size, index;
    } items[];
};

static bool symbol_is_of(const Elf64_Sym *symbol, unsigned type, unsigned other_type)
{
    return symbol->st_shndx != SHN_UNDEF &&
           (ELF64_ST_TYPE(symbol->st_info) == type || ELF64_ST_TYPE(symbol->st_info) == other_type);
}

static struct symbol_extents *extents_list(struct module *module, unsigned type, unsigned other_type)
{
    struct symbol_table table = fullest_table(module);
    struct symbol_extents *extents = arena_alloc(module->arena, sizeof *extents + table.count * sizeof *extents->items);
    extents->table = table;
    for (size_t i = 0; i < table.count; i++) {
        const Elf64_Sym *symbol = &table.symbols[i];
        if (!symbol_is_of(symbol, type, other_type))
            continue;
        extents->items[extents->count].start = (uint32_t)symbol->st_value;
        extents->items[extents->count].size = symbol->st_size < UINT32_MAX ? (uint32_t)symbol->st_size : UINT32_MAX;
        extents->items[extents->count++].index = (uint32_t)i;
    }
    return extents;
}

static const struct symbol_extents *function_extents(struct module *module)
{
    if (!module->function_extents)
        module->function_extents = extents_list(module, STT_FUNC, STT_GNU_IFUNC);
    return module->function_extents;
}

// The next symbol from `*next` on that holds the address, or NULL.
static const Elf64_Sym *extents_next_holding(const struct symbol_extents *extents, uint64_t address, size_t *next)
{
    for (size_t i = *next; i < extents->count; i++) {
        if ((uint32_t)address - extents->items[i].start >= extents->items[i].size)
            continue;
        const Elf64_Sym *symbol = &extents->table.symbols[extents->items[i].index];
        *next = i + 1;
        if (address - symbol->st_value < symbol->st_size)
            return symbol;
    }
    return NULL;
}

static const Elf64_Sym *table_next_function_holding(struct symbol_table table, uint64_t address, size_t *next)
{
    for (size_t i = *next; i < table.count; i++) {
        const Elf64_Sym *symbol = &table.symbols[i];
        *next = i + 1;
        if (address - symbol->st_value < symbol->st_size && symbol_is_of(symbol, STT_FUNC, STT_GNU_IFUNC))
            return symbol;
    }
    return NULL;
}

static struct symbol *function_search(struct module *module, uint64_t address)
{
    enum { SEARCHES_WITHOUT_EXTENTS = 6 };
    bool has_extents = module->function_extents || module->symbols_by_address.count > SEARCHES_WITHOUT_EXTENTS;
    const struct symbol_extents *extents = has_extents ? function_extents(module) : NULL;
    struct symbol_table table = extents ? extents->table : fullest_table(module);
    struct symbol *found = ARENA_NEW(module->arena, struct symbol);
    size_t best = SIZE_MAX, next = 0;
    for (const Elf64_Sym *symbol; (symbol = extents ? extents_next_holding(extents, address, &next)
                                                    : table_next_function_holding(table, address, &next));) {
        const char *name = elf_strptr(table.elf, table.names, symbol->st_name);
        if (name && *name && alias_score(symbol, name) < best) {
            best = alias_score(symbol, name);
            *found = (struct symbol){arena_strndup(module->arena, name, strcspn(name, "@")), symbol->st_value,
                                     symbol->st_size};
        }
    }
    return found;
}

const struct symbol *module_function_at(struct module *module, uint64_t address)
{
    void **slot = table_slot(module->arena, &module->symbols_by_address, address);
    if (!*slot)
        *slot = function_search(module, address);
    const struct symbol *symbol = *slot;
    return symbol->name ? symbol : NULL;
}

struct symbols module_functions_holding(struct module *module, struct arena *arena, const char *part)
{
    const struct symbol_extents *extents = function_extents(module);
    struct symbols found = {0};
    for (size_t i = 0; i < extents->count; i++) {
        const Elf64_Sym *symbol = &extents->table.symbols[extents->items[i].index];
        const char *name = elf_strptr(extents->table.elf, extents->table.names, symbol->st_name);
        if (text_contains(name, part))
            VECTOR_PUSH(arena, &found, {name, symbol->st_value, symbol->st_size});
    }
    return found;
}

struct symbol module_variable_at(struct module *module, uint64_t address, bool is_thread_local)
{
    if (!module->variable_extents)
        module->variable_extents = extents_list(module, STT_OBJECT, STT_TLS);
    struct symbol_table table = module->variable_extents->table;
    size_t next = 0;
    for (const Elf64_Sym *symbol; (symbol = extents_next_holding(module->variable_extents, address, &next));) {
        if (ELF64_ST_TYPE(symbol->st_info) != (is_thread_local ? STT_TLS : STT_OBJECT))
            continue;
        const char *name = elf_strptr(table.elf, table.names, symbol->st_name);
        if (name)
            return (struct symbol){arena_strndup(module->arena, name, strcspn(name, "@")), symbol->st_value,
                                   symbol->st_size};
    }
    return (struct symbol){0};
}

static const Elf64_Sym *definition_find(struct symbol_table table, const char *name)
{
    for (size_t i = 0; i < table.count; i++) {
        const Elf64_Sym *symbol = &table.symbols[i];
        const char *rest =
            symbol->st_shndx ? text_after(elf_strptr(table.elf, table.names, symbol->st_name), name) : NULL;
        if (rest && (!*rest || *rest == '@'))
            return symbol;
    }
    return NULL;
}

const Elf64_Sym *module_symbol(struct module *module, const char *name, bool exported_only)
{
    return definition_find(exported_only ? elf_symbol_table(module->elf, SHT_DYNSYM) : fullest_table(module), name);
}

uint64_t module_symbol_address(struct module *module, const char *name, bool exported_only)
{
    const Elf64_Sym *symbol = module_symbol(module, name, exported_only);
    return symbol ? symbol->st_value : 0;
}

bool module_exports(const struct module *module, const char *name)
{
    return definition_find(elf_symbol_table(module->elf, SHT_DYNSYM), name);
}

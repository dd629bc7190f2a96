#include "preload/crash/symbol.h"

#include <dlfcn.h>
#include <string.h>

enum { VERSION_HIDDEN = 0x8000 };

struct tables {
    const ElfW(Sym) * symbols;
    const char *names, *soname;
    const uint32_t *gnu_hash, *sysv_hash;
    const uint16_t *versions;
};

static struct tables tables_of(const struct link_map *module)
{
    struct tables tables = {0};
    uint64_t soname = 0;
    for (const ElfW(Dyn) *entry = module->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
        // The loader relocates these entries only where the section is writable.
        uint64_t value = entry->d_un.d_ptr;
        const void *address = (const void *)(value < module->l_addr ? value + module->l_addr : value);
        if (entry->d_tag == DT_SYMTAB)
            tables.symbols = address;
        else if (entry->d_tag == DT_STRTAB)
            tables.names = address;
        else if (entry->d_tag == DT_GNU_HASH)
            tables.gnu_hash = address;
        else if (entry->d_tag == DT_HASH)
            tables.sysv_hash = address;
        else if (entry->d_tag == DT_VERSYM)
            tables.versions = address;
        else if (entry->d_tag == DT_SONAME)
            soname = value;
    }
    tables.soname = tables.names ? tables.names + soname : "";
    return tables;
}

static bool symbol_is(const struct tables *tables, uint32_t index, const char *name)
{
    return tables->symbols[index].st_shndx != SHN_UNDEF &&
           !(tables->versions && (tables->versions[index] & VERSION_HIDDEN)) &&
           strcmp(tables->names + tables->symbols[index].st_name, name) == 0;
}

static uint32_t index_by_gnu_hash(const struct tables *tables, const char *name)
{
    uint32_t hash = 5381;
    for (const char *at = name; *at; at++)
        hash = hash * 33 + (uint8_t)*at;
    uint32_t bucket_count = tables->gnu_hash[0], first = tables->gnu_hash[1];
    const uint32_t *buckets = tables->gnu_hash + 4 + (size_t)tables->gnu_hash[2] * 2, *chain = buckets + bucket_count;
    for (uint32_t index = bucket_count ? buckets[hash % bucket_count] : 0; index && index >= first; index++) {
        if ((chain[index - first] | 1) == (hash | 1) && symbol_is(tables, index, name))
            return index;
        if (chain[index - first] & 1)
            break;
    }
    return 0;
}

static uint32_t index_by_scan(const struct tables *tables, const char *name)
{
    for (uint32_t index = 1; tables->sysv_hash && index < tables->sysv_hash[1]; index++)
        if (symbol_is(tables, index, name))
            return index;
    return 0;
}

struct symbol symbol_in(const struct link_map *module, const char *name)
{
    struct tables tables = tables_of(module);
    if (!tables.symbols || !tables.names)
        return (struct symbol){0};
    uint32_t index = tables.gnu_hash ? index_by_gnu_hash(&tables, name) : index_by_scan(&tables, name);
    if (!index)
        return (struct symbol){0};
    const ElfW(Sym) *found = &tables.symbols[index];
    uint64_t address = module->l_addr + found->st_value;
    if (ELF64_ST_TYPE(found->st_info) == STT_GNU_IFUNC)
        address = ((uint64_t(*)(void))address)();
    return (struct symbol){address, found->st_size};
}

struct symbol symbol_in_libc(const char *name)
{
    for (const struct link_map *module = module_self(); module; module = module->l_next)
        if (strcmp(tables_of(module).soname, "libc.so.6") == 0)
            return symbol_in(module, name);
    return (struct symbol){0};
}

void *symbol_next(const char *name)
{
    struct symbol found = {0};
    for (const struct link_map *module = module_self()->l_next; module && !found.address; module = module->l_next)
        found = symbol_in(module, name);
    return (void *)found.address;
}

const struct link_map *module_at(const void *address)
{
    struct dl_find_object found;
    return _dl_find_object((void *)address, &found) == 0 ? found.dlfo_link_map : NULL;
}

const struct link_map *module_self(void)
{
    return module_at(_DYNAMIC);
}

bool module_needs(const struct link_map *module, const struct link_map *library)
{
    const char *names = tables_of(module).names, *wanted = tables_of(library).soname;
    for (const ElfW(Dyn) *entry = module->l_ld; names && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED && strcmp(names + entry->d_un.d_val, wanted) == 0)
            return true;
    return false;
}

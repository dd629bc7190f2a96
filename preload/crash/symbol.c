#include "preload/crash/symbol.h"

#include "preload/crash/sys.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

// Only for musl, which unloads nothing. Before 2.34, glibc has it in a library of its own.
#pragma weak dlsym
#pragma weak dlerror

enum { VERSION_HIDDEN = 0x8000 };

static const struct link_map *last_lasting;

struct tables {
    const ElfW(Sym) * symbols;
    const char *names, *soname;
    const uint32_t *gnu_hash, *sysv_hash;
    const uint16_t *versions; // NULL to take any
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
    return tables->symbols[index].st_shndx != SHN_UNDEF && tables->symbols[index].st_value &&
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

// 0 if it is not defined.
static uint32_t index_of(const struct tables *tables, const char *name)
{
    if (!tables->symbols || !tables->names)
        return 0;
    return tables->gnu_hash ? index_by_gnu_hash(tables, name) : index_by_scan(tables, name);
}

struct symbol symbol_in(const struct link_map *module, const char *name)
{
    struct tables tables = tables_of(module);
    uint32_t index = index_of(&tables, name);
    if (!index)
        return (struct symbol){0};
    const ElfW(Sym) *found = &tables.symbols[index];
    uint64_t address = module->l_addr + found->st_value;
    if (ELF64_ST_TYPE(found->st_info) == STT_GNU_IFUNC)
        address = ((uint64_t(*)(uint64_t))address)(getauxval(AT_HWCAP));
    return (struct symbol){address, found->st_size};
}

struct symbol symbol_in_libc(const char *name)
{
    for (const struct link_map *module = module_self(); module; module = module->l_next)
        if (strcmp(tables_of(module).soname, "libc.so.6") == 0)
            return symbol_in(module, name);
    return (struct symbol){0};
}

bool libc_is_older(const char *version)
{
    const char *(*own_version)(void) = (void *)symbol_in_libc("gnu_get_libc_version").address;
    return own_version && strcmp(own_version(), version) < 0;
}

void libraries_note_lasting(void)
{
    if (last_lasting)
        return;
    const struct link_map *module = module_self();
    while (module->l_next)
        module = module->l_next;
    last_lasting = module;
}

void *symbol_next_lasting(const char *name)
{
    const struct link_map *module = module_self();
    if (!module) {
        void *address = dlsym ? dlsym(RTLD_NEXT, name) : NULL;
        if (dlerror && !address)
            dlerror();
        return address;
    }
    struct symbol found = {0};
    libraries_note_lasting();
    while (module != last_lasting && !found.address) {
        module = module->l_next;
        found = symbol_in(module, name);
    }
    return (void *)found.address;
}

void *symbol_next_of_any_version(const char *name)
{
    libraries_note_lasting();
    for (const struct link_map *module = module_self(); module != last_lasting;) {
        module = module->l_next;
        struct tables tables = tables_of(module);
        tables.versions = NULL;
        uint32_t index = index_of(&tables, name);
        if (index)
            return (void *)(module->l_addr + tables.symbols[index].st_value);
    }
    return NULL;
}

void *symbol_next(const char *name, void **cache)
{
    void *address = symbol_next_lasting(name);
    __atomic_store_n(cache, address, __ATOMIC_RELAXED);
    for (const struct link_map *module = module_self(); !address && module && (module = module_next(module));)
        address = (void *)symbol_in(module, name).address;
    return address;
}

static void symbol_value_set(const ElfW(Sym) * symbol, uint64_t value, int protection)
{
    uint64_t page = (uint64_t)&symbol->st_value & -sys_page_size();
    if (SYS(mprotect, page, sys_page_size(), protection | PROT_WRITE) != 0)
        return;
    ((ElfW(Sym) *)symbol)->st_value = value;
    SYS(mprotect, page, sys_page_size(), protection);
}

// Loaders pass over a symbol without a value.
void symbol_withdraw_if_alone(const char *name, int protection)
{
    extern __attribute__((visibility("hidden"))) const char __ehdr_start[];
    struct tables tables = tables_of(&(struct link_map){.l_addr = (uint64_t)__ehdr_start, .l_ld = _DYNAMIC});
    uint32_t index = index_of(&tables, name);
    if (!index || symbol_next_lasting(name))
        return;
    symbol_value_set(&tables.symbols[index], 0, protection);
}

void symbol_redirect(const struct link_map *module, const char *name, uint64_t address)
{
    struct tables tables = tables_of(module);
    uint32_t index = index_of(&tables, name);
    int protection = index ? module_protection_at(module, &tables.symbols[index]) : 0;
    if (protection)
        symbol_value_set(&tables.symbols[index], address - module->l_addr, protection);
}

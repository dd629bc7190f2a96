// Symbol lookup in the loaded libraries' own hash tables.
// dlsym will not do: it takes the loader's lock, may allocate, and resets the program's dlerror().
#pragma once

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

struct symbol {
    uint64_t address, size;
};

// The library or program that this code is linked into.
const struct link_map *module_self(void);
const struct link_map *module_at(const void *address);
// Whether `module` names `library` as a direct dependency.
bool module_needs(const struct link_map *module, const struct link_map *library);

// The default version of `name`, or zeros.
struct symbol symbol_in(const struct link_map *module, const char *name);
struct symbol symbol_in_libc(const char *name);
// The definition that ours hides, like RTLD_NEXT.
void *symbol_next(const char *name);

static inline void *symbol_next_cached(void **cache, const char *name)
{
    void *address = __atomic_load_n(cache, __ATOMIC_RELAXED);
    if (__builtin_expect(!address, 0))
        __atomic_store_n(cache, address = symbol_next(name), __ATOMIC_RELAXED);
    return address;
}

#define NEXT_ADDRESS(name)                                                                                             \
    ({                                                                                                                 \
        static void *cached;                                                                                           \
        symbol_next_cached(&cached, name);                                                                             \
    })
#define NEXT(function) ((__typeof__(&(function)))NEXT_ADDRESS(#function))

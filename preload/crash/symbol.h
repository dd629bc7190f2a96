// Symbol lookup in the loaded libraries' own hash tables.
// dlsym will not do: it takes the loader's lock, may allocate, and resets the program's dlerror().
#pragma once

#include "preload/crash/module.h"

#include <stdbool.h>
#include <stdint.h>

struct symbol {
    uint64_t address, size;
};

// The default version of `name`, or zeros.
struct symbol symbol_in(const struct link_map *module, const char *name);
struct symbol symbol_in_libc(const char *name);
// `version` has two digits after its dot, as "2.41" has.
bool libc_is_older(const char *version);
// Takes the libraries that are loaded now as those that came with the program. Only the first call counts.
void libraries_note_lasting(void);
// The definition that ours hides, like RTLD_NEXT, among the libraries that came with the program and so stay loaded.
void *symbol_next_lasting(const char *name);
// The same for a plain function, of which a hidden version counts too. It needs glibc's loader.
void *symbol_next_of_any_version(const char *name);
// The first, among all libraries. It fills `*cache` only with an address that lasts.
void *symbol_next(const char *name, void **cache);

#define NEXT_ADDRESS(name)                                                                                             \
    ({                                                                                                                 \
        static void *cache;                                                                                            \
        void *cached = __atomic_load_n(&cache, __ATOMIC_RELAXED);                                                      \
        __builtin_expect(cached != NULL, 1) ? cached : symbol_next(name, &cache);                                      \
    })
#define NEXT(function) ((__typeof__(&(function)))NEXT_ADDRESS(#function))

// Programs probe for newer functions, and must not find a hook where libc has nothing behind it. A hidden version
// takes only the calls that were linked against it. exports.map lists the version.
#define ONLY_IN_VERSION(name, version) __asm__(".symver " #name ", " #name "@" version)
// Where nothing lasting lies behind a hook, takes it out of the loader's way, so that each plugin gets the definition
// that it would have had. `protection` is that of this library's symbol table.
void symbol_withdraw_if_alone(const char *name, int protection);
// Whoever looks the name up in that module from now on gets `address`.
void symbol_redirect(const struct link_map *module, const char *name, uint64_t address);

// The loaded programs and libraries, found without the loader's lock, which fork can leave held.
#pragma once

#include <link.h>
#include <stddef.h>

// The first of the list, and the library that this code is linked into. NULL under another loader than glibc's.
const struct link_map *module_program(void);
const struct link_map *module_self(void);
// NULL at the end, and where another thread is changing the list.
const struct link_map *module_next(const struct link_map *module);
// `address` is code, or constant data, of a module that stays loaded meanwhile.
const struct link_map *module_at(const void *address);
// For any address, while other threads load and unload. Always NULL before glibc 2.35.
const struct link_map *module_if_loaded(const void *address);

struct note {
    const unsigned char *bytes;
    size_t size; // 0 if there is none
};

struct note module_note(const struct link_map *module, const char *owner, unsigned type);
// The .eh_frame_hdr that covers `instruction`, or NULL.
const void *module_unwind_table(const void *instruction);
// As the module's segment asks for it, or 0.
int module_protection_at(const struct link_map *module, const void *address);

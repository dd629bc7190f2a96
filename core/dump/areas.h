// A live process's mappings, with what a core needs to know of each: may it be dumped, and which pages have changed?
#pragma once

#include "core/base/buffer.h"
#include "core/base/table.h"
#include "core/target/target.h"

struct area {
    struct mapping mapping;
    uint64_t changed_bytes; // at most
    bool is_excluded;       // by MADV_DONTDUMP, or because reading it may act on a device or wait for the program
    bool is_whole;          // every page counts as changed
    bool has_elf_header;
};

struct areas {
    struct arena *arena;
    struct VECTOR_OF(struct area) list; // sorted
    struct buffer maps;                 // as /proc/PID/maps has them
    int page_map;                       // a descriptor, or -1
    struct table page_map_blocks;
};

// The list is empty if it cannot be read.
struct areas areas_read(struct arena *arena, struct target *target);
// NULL where nothing is mapped.
const struct area *area_at(const struct areas *areas, uint64_t address);
bool area_is_of_file(const struct area *area);
// Whether a core must hold the page's bytes. Otherwise they are its file's, or zeros.
bool page_has_changed(struct areas *areas, const struct area *area, uint64_t page);

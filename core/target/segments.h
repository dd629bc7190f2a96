// The program headers of an ELF file that a target has mapped.
#pragma once

#include "core/target/target.h"

#include <elf.h>

enum { SEGMENTS_MAX = 64 };

struct segments {
    uint64_t file_address; // where the file's first byte is
    size_t count;
    Elf64_Phdr items[SEGMENTS_MAX];
};

// Fails unless the mapping starts with a 64-bit ELF header.
MUST_CHECK bool segments_read(struct target *target, const struct mapping *mapping, struct segments *segments);

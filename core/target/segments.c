#include "core/target/segments.h"

#include <string.h>

bool segments_read(struct target *target, const struct mapping *mapping, struct segments *segments)
{
    Elf64_Ehdr file;
    if (mapping->offset || !target_read(target, mapping->start, &file, sizeof file) ||
        memcmp(file.e_ident, ELFMAG, SELFMAG) != 0 || file.e_ident[EI_CLASS] != ELFCLASS64)
        return false;
    segments->file_address = mapping->start;
    segments->count = file.e_phnum < SEGMENTS_MAX ? file.e_phnum : SEGMENTS_MAX;
    return target_read(target, mapping->start + file.e_phoff, segments->items, segments->count * sizeof(Elf64_Phdr));
}

#include "core/target/build_match.h"

#include "core/arch/registers.h"

#include <elf.h>
#include <string.h>

// The build id's note from its size field on, or NULL.
static const uint8_t *build_id_note(const uint8_t *page, size_t *size)
{
    static const char type_and_name[] = "\3\0\0\0GNU";
    uint32_t length;
    const uint8_t *type =
        memmem(page + sizeof(Elf64_Ehdr), PAGE_BYTES - sizeof(Elf64_Ehdr), type_and_name, sizeof type_and_name);
    if (!type)
        return NULL;
    const uint8_t *note = type - sizeof length;
    memcpy(&length, note, sizeof length);
    *size = sizeof length + sizeof type_and_name + length;
    return *size <= (size_t)(page + PAGE_BYTES - note) ? note : NULL;
}

// Stripping changes the headers, but not this.
static uint64_t code_size(const uint8_t *page)
{
    Elf64_Ehdr header;
    Elf64_Phdr segment;
    uint64_t size = 0;
    memcpy(&header, page, sizeof header);
    for (uint64_t at = header.e_phoff, i = 0; i < header.e_phnum && at <= PAGE_BYTES - sizeof segment;
         i++, at += sizeof segment) {
        memcpy(&segment, page + at, sizeof segment);
        size += segment.p_type == PT_LOAD && (segment.p_flags & PF_X) ? segment.p_memsz : 0;
    }
    return size;
}

enum build_match first_pages_match(const uint8_t *kept, const uint8_t *found)
{
    if (memcmp(kept, ELFMAG, SELFMAG) != 0)
        return BUILD_UNKNOWN;
    size_t kept_size = 0, found_size = 0;
    const uint8_t *kept_id = build_id_note(kept, &kept_size), *found_id = build_id_note(found, &found_size);
    if (kept_id && found_id)
        return kept_size == found_size && memcmp(kept_id, found_id, kept_size) == 0 ? BUILD_SAME : BUILD_OTHER;
    return memcmp(found, ELFMAG, SELFMAG) == 0 && code_size(kept) == code_size(found) ? BUILD_UNKNOWN : BUILD_OTHER;
}

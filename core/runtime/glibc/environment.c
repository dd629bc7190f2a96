#include "core/runtime/glibc/environment.h"

#include "core/base/text.h"
#include "core/runtime/shim/records.h"

#include <string.h>

enum { ENTRIES_MAX = 1 << 15, ENTRY_BYTES_MAX = 128 << 10 };

// The loader gives a program that uses the variable a copy of its own.
static uint64_t variable_find(struct examination *examination)
{
    struct target *target = examination->target;
    if (target->process_record)
        return records_process(target).environment;
    FOR_EACH (mapping, &target->mappings) {
        bool is_program = mapping->executable && text_equal(mapping->path, target->executable);
        uint64_t copy = is_program ? image_export(space_image_at(examination->space, mapping->start), "__environ") : 0;
        if (copy)
            return copy;
    }
    return image_export(space_libc(examination->space), "__environ");
}

const struct strings *glibc_environment(struct examination *examination)
{
    if (examination->environment)
        return examination->environment;
    struct target *target = examination->target;
    struct strings *entries = examination->environment = ARENA_NEW(examination->arena, struct strings);
    uint64_t list = target_word(target, variable_find(examination)), address;
    size_t room = ENVIRONMENT_MAX;
    for (uint64_t i = 0; i < ENTRIES_MAX && room && (address = target_word(target, list + i * WORD_SIZE)); i++) {
        const char *entry =
            target_string(target, examination->arena, address, room < ENTRY_BYTES_MAX ? room : ENTRY_BYTES_MAX);
        if (entry)
            room -= strlen(*VECTOR_PUSH(examination->arena, entries, entry));
    }
    return entries;
}

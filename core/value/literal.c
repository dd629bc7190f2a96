#include "core/value/literal.h"

#include "core/base/text.h"

#include <string.h>

enum { SEARCHED_BYTES_MAX = 16 << 20 };

// A file of data can be mapped read-only too, but has no code.
bool address_is_among_constants(const struct target *target, uint64_t address)
{
    const struct mapping *own = target_mapping(target, address);
    if (!own || own->writable || !text_starts(own->path, "/"))
        return false;
    FOR_EACH (mapping, &target->mappings)
        if (mapping->executable && text_equal(mapping->path, own->path))
            return true;
    return false;
}

static bool module_has_literal(const struct module *module, const char *text)
{
    uint64_t address;
    size_t size;
    const uint8_t *constants = module ? module_section(module, ".rodata", &address, &size) : NULL;
    return constants &&
           memmem(constants, size < SEARCHED_BYTES_MAX ? size : SEARCHED_BYTES_MAX, text, strlen(text) + 1);
}

bool string_is_literal(struct space *space, const struct module *module, const struct value *first, const char *text)
{
    if (first->location.type == LOCATION_MEMORY && address_is_among_constants(space->target, first->location.address))
        return true;
    const struct module *program = space_program(space);
    return module_has_literal(module, text) || (program != module && module_has_literal(program, text));
}

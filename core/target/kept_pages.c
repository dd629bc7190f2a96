#include "core/target/kept_pages.h"

#include "core/base/text.h"

#include <string.h>

struct keeping {
    struct target *present;
    const struct wire_page *pages;
    size_t count;
};

static bool kept_read(struct target *target, uint64_t address, void *buffer, size_t size)
{
    const struct keeping *keeping = target->state;
    uint64_t offset = address % WIRE_PAGE_BYTES;
    if (offset + size > WIRE_PAGE_BYTES)
        return false;
    for (const struct wire_page *page = keeping->pages; page < keeping->pages + keeping->count; page++)
        if (page->address == address - offset)
            return memcpy(buffer, page->bytes + offset, size) != NULL;
    const struct mapping *mapping = target_mapping(target, address);
    return mapping && text_starts(mapping->path, "/") && target_read(keeping->present, address, buffer, size);
}

struct target *kept_pages_target(struct target *present, const struct wire_page *pages, size_t count)
{
    static const struct target_backend backend = {.read = kept_read};
    struct keeping keeping = {present, pages, count};
    struct target *target =
        target_create(present->arena, &backend, arena_copy(present->arena, &keeping, sizeof keeping));
    target->mappings = present->mappings;
    target->is_private = present->is_private;
    return target;
}

#include "core/target/emulated.h"

#include "core/target/segments.h"

// The page at which the code starts in a mapping of a file's beginning, from the mapping's start. 0 if it has none.
static uint64_t code_offset(struct target *target, const struct mapping *mapping)
{
    struct segments segments;
    if (mapping->executable || mapping->writable || !mapping->path || !segments_read(target, mapping, &segments))
        return 0;
    FOR_EACH (segment, &segments)
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X) &&
            segment->p_offset < mapping->end - mapping->start)
            return segment->p_offset & -(uint64_t)PAGE_BYTES;
    return 0;
}

void emulated_code_find(struct target *target)
{
    for (size_t i = 0; i < target->mappings.count; i++) {
        const struct mapping *mapping = &target->mappings.items[i];
        uint64_t offset = code_offset(target, mapping);
        if (offset)
            target_split_mapping(target, mapping, mapping->start + offset)->executable = true;
    }
}

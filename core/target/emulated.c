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
    struct mappings parted = {0};
    FOR_EACH (mapping, &target->mappings) {
        uint64_t offset = code_offset(target, mapping);
        struct mapping *head = VECTOR_PUSH(target->arena, &parted, *mapping);
        if (!offset)
            continue;
        head->end = mapping->start + offset;
        struct mapping *code = VECTOR_PUSH(target->arena, &parted, *mapping);
        code->start += offset;
        code->offset = offset;
        code->executable = true;
    }
    target->mappings = parted;
}

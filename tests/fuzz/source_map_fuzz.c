// A source map: parsed, then searched.
#include "core/source/source_map.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    SCOPED_ARENA(arena);
    struct source_map map = {0};
    if (!source_map_parse(arena, fuzz_text(arena, data, size), size, "/maps", &map, &(struct error){0}))
        return 0;
    FOR_EACH (segment, &map.segments) {
        // Its users index with these unchecked.
        if (segment->source < -1 || segment->source >= (int)map.sources.count || segment->name < -1 ||
            segment->name >= (int)map.names.count)
            abort();
        const struct segment *found = source_map_find(&map, segment->line, segment->column);
        if (found && (found->line != segment->line || found->column != segment->column))
            abort();
        source_map_find(&map, segment->line, -1);
    }
    return 0;
}

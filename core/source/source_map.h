// Source Map v3 files.
#pragma once

#include "core/base/error.h"
#include "core/base/vector.h"

enum { SOURCE_MAP_FILE_MAX = 64 << 20, SOURCE_MAP_SEGMENTS_MAX = 4000000 };

// Lines and columns count from 0, as in the file. `source` and `name` are -1 where there is none.
struct segment {
    int line, column;
    int source, source_line, source_column, name;
};

struct source_map {
    const char *file; // the generated file that it names, or NULL
    struct strings sources, contents, names;
    struct segments VECTOR_OF(struct segment) segments; // sorted
};

// Sources are made absolute from `folder`.
MUST_CHECK bool source_map_parse(struct arena *arena, const char *text, size_t size, const char *folder,
                                 struct source_map *map, struct error *error);
// The segment that covers a place, or NULL. A column of -1 takes the line's first mapped segment.
const struct segment *source_map_find(const struct source_map *map, int line, int column);

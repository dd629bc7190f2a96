#include "core/analyze/mapping.h"

#include "core/analyze/source_map.h"
#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"

#include <string.h>

enum { CHAIN_MAX = 16 };

// An unusable map is an empty one.
static const struct source_map *map_load(struct map_cache *cache, const char *path, bool is_optional)
{
    struct arena *arena = cache->report->arena;
    void **slot = table_text_slot(arena, &cache->by_path, path);
    if (*slot)
        return *slot;
    struct source_map *map = *slot = ARENA_NEW(arena, struct source_map);
    if (is_optional && !file_exists(path))
        return map;
    SCOPED_ARENA(scratch);
    struct buffer text = buffer_in(scratch);
    struct error error;
    if (!file_read(path, SOURCE_MAP_FILE_MAX, &text, &error)) {
        report_note(cache->report, "A source map was not used: %s.", error.message);
    } else if (!source_map_parse(arena, text.text, text.length, path_folder(arena, path), map, &error)) {
        report_note(cache->report, "The source map %s was not used: %s.", path, error.message);
        *map = (struct source_map){0};
    }
    return map;
}

static const struct source_map *named_map_for(struct map_cache *cache, const struct strings *paths, const char *file)
{
    FOR_EACH (path, paths) {
        const struct source_map *map = map_load(cache, *path, false);
        const char *own_name = arena_printf(cache->report->arena, "%s.map", path_name(file));
        if (map->file ? text_equal(path_name(map->file), path_name(file)) : text_equal(path_name(*path), own_name))
            return map;
    }
    return NULL;
}

static bool frame_map_once(struct map_cache *cache, struct frame *frame, const struct strings *pushed_maps)
{
    const struct source_map *map = named_map_for(cache, pushed_maps, frame->file);
    if (!map)
        map = named_map_for(cache, &cache->settings->source_maps, frame->file);
    if (!map)
        map = map_load(cache, arena_printf(cache->report->arena, "%s.map", frame->file), true);
    const struct segment *segment = source_map_find(map, frame->line - 1, frame->column - 1);
    if (!segment)
        return false;
    frame->file = map->sources.items[segment->source];
    frame->line = segment->source_line + 1;
    frame->column = segment->source_column + 1;
    frame->function_line = 0;
    frame->embedded_source = map->contents.items[segment->source];
    if (segment->name >= 0 && map->names.items[segment->name])
        frame->function = map->names.items[segment->name];
    return true;
}

void frame_apply_source_maps(struct map_cache *cache, struct frame *frame, const struct strings *pushed_maps)
{
    struct frame mapped = *frame;
    struct strings visited = {0};
    while (!frame->generated_file && !strings_contain(&visited, mapped.file) && visited.count < CHAIN_MAX) {
        VECTOR_PUSH(cache->report->arena, &visited, mapped.file);
        if (frame_map_once(cache, &mapped, pushed_maps))
            continue;
        if (visited.count > 1) {
            mapped.generated_file = frame->file;
            mapped.generated_line = frame->line;
            *frame = mapped;
        }
        return;
    }
    if (visited.count)
        report_note(cache->report,
                    "The source maps of %s were not used: they form a cycle, or a chain of more than %d.", frame->file,
                    CHAIN_MAX);
}

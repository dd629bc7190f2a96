#include "core/source/generated_code.h"

#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/source/source_map.h"

#include <string.h>
#include <sys/stat.h>

enum { CHAIN_MAX = 16 };

struct map_file {
    struct source_map map; // empty if it is unusable
    const char *problem;
};

// Kept for the life of the process: an export or a log asks for the same map thousands of times.
static const struct map_file *map_file_read(const char *path)
{
    static struct arena *arena;
    static struct table by_version;
    arena = arena ? arena : arena_create();
    SCOPED_ARENA(scratch);
    struct stat status = {0};
    stat(path, &status);
    void **slot = table_text_slot(arena, &by_version,
                                  arena_printf(scratch, "%lu %ld %ld.%ld %s", status.st_ino, status.st_size,
                                               status.st_ctim.tv_sec, status.st_ctim.tv_nsec, path));
    if (*slot)
        return *slot;
    struct map_file *file = *slot = ARENA_NEW(arena, struct map_file);
    struct buffer text = buffer_in(scratch);
    struct error error;
    if (!file_read(path, SOURCE_MAP_FILE_MAX, &text, &error)) {
        file->problem = arena_printf(arena, "A source map was not used: %s.", error.message);
    } else if (!source_map_parse(arena, text.text, text.length, path_folder(scratch, path), &file->map, &error)) {
        *file = (struct map_file){.problem =
                                      arena_printf(arena, "The source map %s was not used: %s.", path, error.message)};
    }
    return file;
}

static const struct source_map *map_load(struct map_cache *cache, const char *path, bool is_optional)
{
    static struct map_file none;
    void **slot = table_text_slot(cache->report->arena, &cache->by_path, path);
    if (!*slot) {
        const struct map_file *file = is_optional && !file_exists(path) ? &none : map_file_read(path);
        if (file->problem)
            report_note(cache->report, "%s", file->problem);
        *slot = (void *)&file->map;
    }
    return *slot;
}

// A map that was moved away from its generated file knows it by name alone. One that lies with it fits no namesake.
static bool map_is_for(struct arena *arena, const struct source_map *map, const char *path, const char *file)
{
    const char *named = map->file && *map->file   ? path_join(arena, path_folder(arena, path), map->file)
                        : text_ends(path, ".map") ? arena_strndup(arena, path, strlen(path) - strlen(".map"))
                                                  : path;
    if (!text_equal(path_name(named), path_name(file)))
        return false;
    const char *real_named = path_real(arena, named), *real_file = path_real(arena, file);
    return !real_named || !real_file || text_equal(real_named, real_file);
}

static const struct source_map *named_map_for(struct map_cache *cache, const struct strings *paths, const char *file)
{
    FOR_EACH (path, paths) {
        const struct source_map *map = map_load(cache, *path, false);
        if (map_is_for(cache->report->arena, map, *path, file))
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
    const struct segment *segment =
        map->sources.items ? source_map_find(map, frame->line - 1, frame->column - 1) : NULL;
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

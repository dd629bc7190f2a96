#include "core/source/source_map.h"

#include "core/base/path.h"
#include "core/base/text.h"

#include <jansson.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { FIELDS_MAX = 5, NUMBER_MAX = 1 << 28, DIGIT_BITS = 5, CONTINUES = 1 << DIGIT_BITS };

// A map, or one section of an index map.
struct part {
    struct arena *arena;
    struct source_map *map;
    const char *folder;
    int first_line, first_column;
    size_t first_source, first_name;
};

static bool number_decode(const char **at, int64_t *number)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    int64_t value = 0;
    for (int shift = 0; shift <= 30; shift += DIGIT_BITS) {
        const char *digit = **at ? strchr(digits, *(*at)++) : NULL;
        if (!digit)
            return false;
        value |= ((digit - digits) % CONTINUES) << shift;
        if (digit - digits < CONTINUES) {
            *number = value & 1 ? -(value >> 1) : value >> 1;
            return true;
        }
    }
    return false;
}

// Each field is a difference from the same field of the segment before.
static bool segment_decode(struct part *part, const char **at, int64_t fields[FIELDS_MAX], int line)
{
    struct source_map *map = part->map;
    int count = 0;
    for (int64_t change; **at && **at != ',' && **at != ';'; count++)
        if (count == FIELDS_MAX || !number_decode(at, &change) || (uint64_t)(fields[count] += change) >= NUMBER_MAX)
            return false;
    size_t source = part->first_source + (size_t)fields[1], name = part->first_name + (size_t)fields[4];
    if (count == 2 || count == 3 || (count >= 4 && source >= map->sources.count) ||
        (count == 5 && name >= map->names.count))
        return false;
    VECTOR_PUSH(part->arena, &map->segments,
                {part->first_line + line, (int)fields[0] + (line ? 0 : part->first_column),
                 count >= 4 ? (int)source : -1, (int)fields[2], (int)fields[3], count == 5 ? (int)name : -1});
    return true;
}

static bool mappings_decode(struct part *part, const char *at, struct error *error)
{
    int64_t fields[FIELDS_MAX] = {0};
    for (int line = 0; *at;) {
        if (*at == ';')
            line++, fields[0] = 0;
        if (*at == ';' || *at == ',')
            at++;
        else if (part->map->segments.count >= SOURCE_MAP_SEGMENTS_MAX)
            return error_set(error, "it has more than %d mappings", SOURCE_MAP_SEGMENTS_MAX);
        else if (!segment_decode(part, &at, fields, line))
            return error_set(error, "its mappings are damaged at generated line %d", part->first_line + line + 1);
    }
    return true;
}

static const char *source_path(const struct part *part, const char *root, const char *source)
{
    if (!source)
        return NULL;
    if (root && *root && *source != '/' && !strstr(source, "://"))
        source = arena_printf(part->arena, "%s/%s", root, source);
    if (text_starts(source, "file://"))
        source += strlen("file://");
    return strstr(source, "://") ? arena_strdup(part->arena, source) : path_join(part->arena, part->folder, source);
}

static bool part_read(struct part *part, json_t *json, struct error *error)
{
    struct source_map *map = part->map;
    json_t *sources = json_object_get(json, "sources"), *contents = json_object_get(json, "sourcesContent"), *item;
    const char *mappings = json_string_value(json_object_get(json, "mappings"));
    if (!mappings || !json_is_array(sources))
        return error_set(error, "it lacks \"mappings\" or \"sources\"");
    part->first_source = map->sources.count;
    part->first_name = map->names.count;
    size_t index;
    json_array_foreach (sources, index, item) {
        VECTOR_PUSH(part->arena, &map->sources,
                    source_path(part, json_string_value(json_object_get(json, "sourceRoot")), json_string_value(item)));
        VECTOR_PUSH(part->arena, &map->contents,
                    arena_strdup(part->arena, json_string_value(json_array_get(contents, index))));
    }
    json_array_foreach (json_object_get(json, "names"), index, item) {
        VECTOR_PUSH(part->arena, &map->names, arena_strdup(part->arena, json_string_value(item)));
    }
    return mappings_decode(part, mappings, error);
}

static bool parts_read(struct part *part, json_t *json, struct error *error)
{
    json_t *version = json_object_get(json, "version"), *sections = json_object_get(json, "sections"), *section;
    if (json_number_value(version) != 3 && !text_equal(json_string_value(version), "3"))
        return error_set(error, "it is not a version 3 source map");
    part->map->file = arena_strdup(part->arena, json_string_value(json_object_get(json, "file")));
    if (!sections)
        return part_read(part, json, error);
    size_t index;
    json_array_foreach (sections, index, section) {
        json_t *offset = json_object_get(section, "offset");
        part->first_line = (int)((uint64_t)json_integer_value(json_object_get(offset, "line")) % NUMBER_MAX);
        part->first_column = (int)((uint64_t)json_integer_value(json_object_get(offset, "column")) % NUMBER_MAX);
        // The section before ends here, even in the middle of a line.
        VECTOR_PUSH(part->arena, &part->map->segments, {part->first_line, part->first_column, -1, 0, 0, -1});
        if (!part_read(part, json_object_get(section, "map"), error))
            return false;
    }
    return true;
}

// Among segments at one place, the order is the npm package source-map's, which puts "none" last.
static int segment_compare(const void *left_item, const void *right_item)
{
    const struct segment *left = left_item, *right = right_item;
    const int pairs[][2] = {{left->line, right->line},
                            {left->column, right->column},
                            {left->source, right->source},
                            {left->source_line, right->source_line},
                            {left->source_column, right->source_column},
                            {left->name, right->name}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i][0] != pairs[i][1])
            return COMPARE((unsigned)pairs[i][0], (unsigned)pairs[i][1]);
    return 0;
}

bool source_map_parse(struct arena *arena, const char *text, size_t size, const char *folder, struct source_map *map,
                      struct error *error)
{
    // Servers put such a line in front, against script inclusion.
    size_t skipped = text_starts(text, ")]}") ? strcspn(text, "\n") : byte_order_mark_size(text);
    json_error_t problem;
    json_t *json = json_loadb(text + skipped, size - skipped, JSON_ALLOW_NUL, &problem);
    if (!json)
        return error_set(error, "it is not JSON (line %d: %s)", problem.line, problem.text);
    *map = (struct source_map){0};
    bool succeeded = parts_read(&(struct part){.arena = arena, .map = map, .folder = folder}, json, error);
    json_decref(json);
    if (succeeded)
        VECTOR_SORT(&map->segments, segment_compare);
    return succeeded;
}

const struct segment *source_map_find(const struct source_map *map, int line, int column)
{
    size_t low = 0;
    for (size_t high = map->segments.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (map->segments.items[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    const struct segment *found = NULL;
    for (size_t i = low; i < map->segments.count && map->segments.items[i].line == line; i++) {
        const struct segment *segment = &map->segments.items[i];
        if (column < 0 ? !found && segment->source >= 0
                       : segment->column <= column && (!found || found->column < segment->column))
            found = segment;
    }
    return found && found->source >= 0 && map->sources.items[found->source] ? found : NULL;
}

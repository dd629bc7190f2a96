#include "core/base/buffer.h"
#include "core/source/source_map.h"
#include "tests/support/harness.h"

#include <string.h>

SUITE(map_decoder);

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static bool parse(const char *text, struct source_map *map)
{
    struct error error;
    return source_map_parse(test_arena(), text, strlen(text), "/maps", map, &error);
}

static const char *map_with(const char *mappings)
{
    return format("{\"version\":3,\"sources\":[\"a\",\"b\"],\"names\":[\"x\",\"y\"],\"mappings\":\"%s\"}", mappings);
}

static void change_encode(struct buffer *out, int from, int to)
{
    unsigned value = to < from ? (unsigned)(from - to) << 1 | 1 : (unsigned)(to - from) << 1;
    do
        buffer_add_bytes(out, &digits[value % 32 + (value >= 32 ? 32 : 0)], 1);
    while (value /= 32);
}

Test(map_decoder, decodes_what_was_encoded)
{
    for (uint64_t seed = 0; seed < 300; seed++) {
        uint64_t state = seed;
        struct segment segments[50], last = {0};
        struct buffer mappings = buffer_in(test_arena());
        for (size_t i = 0; i < COUNT_OF(segments); i++) {
            int lines = (int)random_below(&state, 3), column = lines ? 0 : last.column;
            segments[i] = (struct segment){last.line + lines,
                                           column + 1 + (int)random_below(&state, 5000),
                                           (int)random_below(&state, 2),
                                           (int)random_below(&state, 1 << 27),
                                           (int)random_below(&state, 100),
                                           (int)random_below(&state, 2)};
            buffer_repeat(&mappings, lines ? ';' : ',', lines ? (size_t)lines : i > 0);
            change_encode(&mappings, column, segments[i].column);
            change_encode(&mappings, last.source, segments[i].source);
            change_encode(&mappings, last.source_line, segments[i].source_line);
            change_encode(&mappings, last.source_column, segments[i].source_column);
            change_encode(&mappings, last.name, segments[i].name);
            last = segments[i];
        }
        struct source_map map;
        cr_assert(parse(map_with(mappings.text), &map), "%s", mappings.text);
        bool agrees = map.segments.count == COUNT_OF(segments);
        for (size_t i = 0; i < COUNT_OF(segments); i++) {
            const struct segment *found = source_map_find(&map, segments[i].line, segments[i].column);
            agrees &= found && memcmp(found, &segments[i], sizeof *found) == 0;
        }
        cr_assert(agrees, "%s", mappings.text);
    }
}

Test(map_decoder, random_mappings_are_refused_or_stay_in_range)
{
    static const char alphabet[] = "AAAAAAAACCDEg/9,,;;!";
    uint64_t state = 1;
    int accepted = 0, rounds = 20000;
    for (int round = 0; round < rounds; round++) {
        char mappings[24] = "";
        for (uint64_t i = random_below(&state, sizeof mappings); i-- > 0;)
            mappings[i] = alphabet[random_below(&state, sizeof alphabet - 1)];
        struct source_map map;
        if (!parse(map_with(mappings), &map))
            continue;
        accepted++;
        FOR_EACH (segment, &map.segments)
            if (segment->column < 0 || segment->source < -1 || segment->source > 1 || segment->source_line < 0 ||
                segment->source_column < 0 || segment->name < -1 || segment->name > 1)
                cr_assert_fail("%s", mappings);
    }
    cr_assert(accepted > rounds / 20 && accepted < rounds);
}

Test(map_decoder, a_section_ends_where_the_next_begins)
{
    struct source_map map;
    cr_assert(parse(format("{\"version\":3,\"sections\":[{\"offset\":{\"line\":0,\"column\":0},\"map\":%s},"
                           "{\"offset\":{\"line\":0,\"column\":10},\"map\":%s}]}",
                           map_with("AAAA"), map_with("ECCA;AACA")),
                    &map));
    cr_assert_str_eq(map.sources.items[source_map_find(&map, 0, 9)->source], "/maps/a");
    cr_assert_null(source_map_find(&map, 0, 11));
    cr_assert_str_eq(map.sources.items[source_map_find(&map, 0, 12)->source], "/maps/b");
    cr_assert_eq(source_map_find(&map, 1, 0)->source_line, 2);
}

Test(map_decoder, refuses_what_is_no_version_3_map)
{
    const char *texts[] = {"",
                           "[]",
                           "{\"version\":2,\"sources\":[],\"mappings\":\"\"}",
                           "{\"version\":3}",
                           map_with("AA"),
                           map_with("AEAA"),
                           map_with("AADA"),
                           map_with("gggggggggA")};
    struct source_map map;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        cr_assert_not(parse(texts[i], &map), "%s", texts[i]);
    cr_assert(parse(format(")]}'\n%s", map_with("AAAA")), &map));
}

#include "core/base/path.h"
#include "core/source/source_map.h"
#include "tests/support/harness.h"

#include <signal.h>
#include <string.h>

SUITE(source_maps);

// Line 3 crashes. Line 6 calls it, with a map pushed if there is an argument.
static void generated_build(void)
{
    write_file("gen/out.c", "#include <faultline.h>\nint *nowhere;\nint rule_7(void) { return *nowhere; }\n"
                            "int main(int argc, char **argv) {\nif (argc > 1) faultline_source_map_push(argv[1]);\n"
                            "return rule_7(); }\n");
    must("gcc -g gen/out.c -o app");
}

// Maps line 3 to line 3 of `source`.
static void map_write(const char *path, const char *source, const char *more)
{
    write_file(path, format("{\"version\":3,\"sources\":[\"%s\"],\"names\":[\"discount\"],\"mappings\":\";;AAEAA\"%s}",
                            source, more));
}

Test(source_maps, a_map_is_found_beside_the_file_in_the_config_or_through_the_header)
{
    generated_build();
    write_file("prices.rules", "one\ntwo\ndiscount = customer.rate\n");
    map_write("gen/out.c.map", "../prices.rules", "");
    const char *err = shimmed("./app").outcome.err;
    assert_says(err, "\nprices.rules:3:1: in discount: ");
    assert_says(err, "discount = customer.rate");
    assert_says(err, "Generated as gen/out.c:3");
    assert_says(err, "gen/out.c:6");

    must("rm gen/out.c.map");
    map_write("maps/any.json", "../prices.rules", ",\"file\":\"out.c\"");
    assert_says(shimmed("./app").outcome.err, "\ngen/out.c:3:");
    assert_says(shimmed("./app maps/any.json").outcome.err, "\nprices.rules:3:1: ");
    write_file("faultline.conf", "[options]\nsource-map = maps/any.json\n");
    assert_says(shimmed("./app").outcome.err, "\nprices.rules:3:1: ");
}

Test(source_maps, an_origin_keeps_the_map_that_was_pushed_when_it_was_captured)
{
    write_file("out.c",
               "#include <faultline.h>\nint main(void) { char text[99]; faultline_source_map_push(\"a.map\");\n"
               "faultline_origin mapped = faultline_capture(); faultline_source_map_pop(); "
               "faultline_origin plain = faultline_capture();\n"
               "faultline_summary(mapped, 1, text, 99); puts(text);\n"
               "faultline_summary(plain, 1, text, 99); puts(text); }\n");
    map_write("a.map", "prices.rules", ",\"file\":\"out.c\"");
    must("gcc -g out.c -o app");
    cr_assert_str_eq(shimmed("./app").outcome.out, "prices.rules:3 (discount)\nout.c:3 (main)\n");
}

Test(source_maps, a_namesakes_map_is_not_applied)
{
    generated_build();
    write_file("other/out.c", "");
    map_write("other/out.c.map", "other.rules", ",\"file\":\"out.c\"");
    assert_says(shimmed("./app other/out.c.map").outcome.err, "\ngen/out.c:3:");
}

Test(source_maps, maps_chain_and_may_carry_their_source)
{
    generated_build();
    map_write("gen/out.c.map", "middle.ir", "");
    map_write("gen/middle.ir.map", "../top.rules", ",\"sourcesContent\":[\"a\\nb\\nthe embedded line\\n\"]");
    const char *err = shimmed("./app").outcome.err;
    assert_says(err, "\ntop.rules:3:1: in discount: ");
    assert_says(err, "the embedded line");
    assert_says(err, "Generated as gen/out.c:3");
}

static void refusal_check(const char *reason)
{
    struct shimmed_run run = shimmed("./app");
    cr_assert_eq(run.outcome.status, -SIGSEGV);
    assert_says(run.outcome.err, "\ngen/out.c:3:");
    cr_assert_eq(run.report->notes.count, 1, "%s", run.outcome.err);
    assert_says(run.report->notes.items[0].text, reason);
}

Test(source_maps, a_bad_oversized_or_cyclic_map_costs_one_note)
{
    generated_build();
    write_file("gen/out.c.map", "{\"version\":3,");
    refusal_check("it is not JSON");
    write_file("gen/out.c.map", "{\"version\":3,\"sources\":[\"a\"],\"mappings\":\";;AAEA;A!\"}");
    refusal_check("damaged at generated line 4");
    must("truncate -s 10G gen/out.c.map");
    refusal_check("larger than");
    must("{ printf '{\"version\":3,\"sources\":[],\"mappings\":\"'; yes A, | head -n %d | tr -d '\\n'; echo 'A\"}'; } "
         ">gen/out.c.map",
         SOURCE_MAP_SEGMENTS_MAX);
    refusal_check("more than 4000000 mappings");
    map_write("gen/out.c.map", "middle.ir", "");
    map_write("gen/middle.ir.map", "out.c", "");
    refusal_check("cycle");
}

Test(source_maps, maps_from_the_npm_package_resolve_as_it_resolves_them)
{
    struct arena *arena = test_arena();
    const char *theirs = must("NODE_PATH=/usr/share/nodejs node $PROGRAMS/frameworks/write_maps.js");
    struct strings expected = strings_split(arena, theirs, '\n');
    size_t checked = 0;
    for (int number = 0; number < 40; number++) {
        const char *text = read_file(format("%d.map", number));
        struct source_map map;
        struct error error;
        cr_assert(source_map_parse(arena, text, strlen(text), "/maps", &map, &error), "%s", error.message);
        for (int place = 0; place < 13 * 32; place++) {
            const struct segment *found = source_map_find(&map, place / 32, place % 32);
            const char *ours = !found ? "-"
                                      : format("%s %d %d %s", path_relative("/maps", map.sources.items[found->source]),
                                               found->source_line + 1, found->source_column,
                                               found->name < 0 ? "-" : map.names.items[found->name]);
            ours = format("%d %d %d %s", number, place / 32 + 1, place % 32, ours);
            if (!text_equal(ours, expected.items[checked++]))
                cr_assert_fail("ours: %s\ntheirs: %s", ours, expected.items[checked - 1]);
        }
    }
    cr_assert_eq(checked + 1, expected.count);
}

#include "core/base/path.h"
#include "core/base/table.h"
#include "tests/support/harness.h"

#include <jansson.h>
#include <string.h>

SUITE(base);

static char *random_text(uint64_t *seed, const char *alphabet)
{
    size_t length = random_below(seed, 24);
    char *text = arena_alloc(test_arena(), length + 1);
    for (size_t i = 0; i < length; i++)
        text[i] =
            (char)(alphabet ? (uint64_t)alphabet[random_below(seed, strlen(alphabet))] : 1 + random_below(seed, 255));
    return text;
}

Test(base, any_bytes_become_valid_json_and_one_harmless_line)
{
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        const char *text = random_text(&seed, i % 2 ? NULL : "#[\xc2\x9b\xe2\x80\xae\xe2\x80\xac\xed\xa0\xf4\x90\n");
        const char *valid = text_valid(test_arena(), text), *printable = text_printable(test_arena(), text);
        json_t *json = json_string(valid);
        cr_assert(json && !strstr(printable, "##[") && !strstr(printable, "\xc2\x9b") &&
                  !strstr(printable, "\xe2\x80\xac") && !strpbrk(printable, "\n\r\033\a\b\x7f"));
        json_decref(json);
        // So a saved report prints as the live one did.
        cr_assert_str_eq(text_printable(test_arena(), valid), printable);
    }
}

Test(base, counts_and_widths)
{
    cr_assert_str_eq(text_count(test_arena(), 1, "frame"), "1 frame");
    cr_assert_str_eq(text_count(test_arena(), 1002003, "frame"), "1,002,003 frames");
    cr_assert_eq(text_width("é漢a"), 4);
    cr_assert_str_eq(text_shorten(test_arena(), "ééééé", 8), "éé...");
}

Test(base, paths_normalise)
{
    const char *pairs[][2] = {
        {"/usr/bin/../lib/gcc/x86_64-linux-gnu/12/../../../../include/c++/12/vector", "/usr/include/c++/12/vector"},
        {"../src/./x.c", "../src/x.c"},
        {"a/../../b", "../b"},
        {"/..", "/"},
        {"a//b/", "a/b"},
        {"", "."},
        {"/a/..", "/"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        cr_assert_str_eq(path_normalise(test_arena(), pairs[i][0]), pairs[i][1]);
}

Test(base, normalising_agrees_with_realpath)
{
    uint64_t seed = 2;
    char *paths[300];
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        paths[i] = format("/nonexistent-%s", random_text(&seed, "ab..//"));
    struct strings all = {(const char **)paths, COUNT_OF(paths), 0};
    struct strings wanted =
        strings_split(test_arena(), must("realpath -sm %s", strings_join(test_arena(), &all, " ")), '\n');
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        cr_assert_str_eq(path_normalise(test_arena(), paths[i]), wanted.items[i]);
}

Test(base, a_prefix_is_whole_components)
{
    cr_assert_str_eq(path_below("/p/lib", "/p/lib/x.c"), "x.c");
    cr_assert_null(path_below("/p/lib", "/p/library/x.c"));
    cr_assert_str_eq(path_below("/", "/x.c"), "x.c");
}

Test(base, a_table_keeps_its_entries_as_it_grows)
{
    struct table table = {0};
    for (uintptr_t key = 0; key < 5000; key++)
        *table_slot(test_arena(), &table, key << 12) = (void *)(key + 1);
    for (uintptr_t key = 0; key < 5000; key++)
        cr_assert_eq(*table_slot(test_arena(), &table, key << 12), (void *)(key + 1));
    cr_assert_null(*table_text_slot(test_arena(), &table, "absent"));
}

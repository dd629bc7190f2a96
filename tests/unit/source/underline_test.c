#include "core/source/underline.h"
#include "tests/support/harness.h"

#include <string.h>

SUITE(underline);

Test(underline, it_covers_the_expression_that_the_column_points_into)
{
    // The column is that of the byte after the '@'.
    const char *cases[][2] = {
        {"x = table.find(key, 2@);", "table.find(key, 2)"},
        {"x = table.find@(key, f(2));", "table.find(key, f(2))"},
        {"return rows.at(1).at(2@) + 1;", "rows.at(1).at(2)"},
        {"n = std::get<0>@(pair);", "std::get<0>(pair)"},
        {"if (ok) @run(a)->b[2] = 1;", "run(a)->b[2]"},
        {"n = (int)@cart->size;", "cart->size"},
        {"n = cells[i@] / 2;", "cells[i]"},
        {"if (a < b@->c && d > (e))", "b->c"},
        {"    last@);", "last)"},
        {"@*out = 1;", "*out"},
        {"total @/= count;", "/="},
        {"  @throw failure(1);", "throw failure(1)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *line = text_replace(test_arena(), cases[i][0], "@", "");
        struct underline found = underline_at(line, (int)strcspn(cases[i][0], "@") + 1);
        const char *covered = format("%.*s", found.length, line + found.column - 1);
        cr_expect_str_eq(covered, cases[i][1], "%s gives %s", cases[i][0], covered);
    }
}

Test(underline, it_stays_within_any_line)
{
    static const char alphabet[] = "ab1 ()[]<>-.:*;,";
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        SCOPED_ARENA(arena);
        int length = (int)random_below(&seed, 16), column = (int)random_below(&seed, 18);
        char *line = arena_alloc(arena, (size_t)length + 1);
        for (int i = 0; i < length; i++)
            line[i] = alphabet[random_below(&seed, sizeof alphabet - 1)];
        struct underline found = underline_at(line, column);
        if (found.column < 1 || found.length < 0 || found.column - 1 + found.length > length)
            cr_assert_fail("column %d of \"%s\"", column, line);
    }
}

#include "core/source/underline.h"
#include "tests/support/harness.h"

#include <string.h>

SUITE(underline);

// The column is that of the byte after the '@'.
static const char *underlined(const char *marked, struct underlined instruction)
{
    const char *line = text_replace(test_arena(), marked, "@", "");
    struct tokens tokens = {0};
    line_tokens_add(test_arena(), line, 1, &tokens);
    instruction.column = strchr(marked, '@') ? (int)strcspn(marked, "@") + 1 : 0;
    struct underline found = underline_find(&tokens, instruction);
    return format("%.*s", found.length, line + found.column - !!found.column);
}

Test(underline, it_covers_the_expression_that_the_column_points_into)
{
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
        {"char @last = bytes[9];", "bytes[9]"},
        {"@*out = 1;", "*out"},
        {"total @/= count;", "/="},
        {"  @throw failure(1);", "throw failure(1)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *covered = underlined(cases[i][0], (struct underlined){0});
        cr_expect_str_eq(covered, cases[i][1], "%s gives %s", cases[i][0], covered);
    }
}

Test(underline, it_is_left_out_where_the_column_is_not_at_the_access)
{
    const char *others[] = {"out << p->x << @\"\\n\";",     "n = p->x + @1;", "n = a @+ p->x;", "@if (p->x)", "@}",
                            "return @printf(\"%d\", p->x,", "n = p->x;",      "p->a @= q->b;"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        cr_expect_str_empty(underlined(others[i], (struct underlined){0}), "%s", others[i]);
    cr_expect_str_empty(
        underlined("out << name(1) << other(2@);", (struct underlined){.is_call = true, .callee = "std::operator<<"}));
    cr_expect_str_empty(underlined("show(first) + @second;", (struct underlined){.is_call = true}));
    cr_expect_str_eq(underlined("*p->a @= q->b;", (struct underlined){.is_write = true}), "*p->a");
}

Test(underline, it_stays_within_any_line)
{
    static const char alphabet[] = "ab1 ()[]<>-.:*;,=+";
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        SCOPED_ARENA(arena);
        int length = (int)random_below(&seed, 16), column = (int)random_below(&seed, 18);
        char *line = arena_alloc(arena, (size_t)length + 1);
        for (int i = 0; i < length; i++)
            line[i] = alphabet[random_below(&seed, sizeof alphabet - 1)];
        struct tokens tokens = {0};
        line_tokens_add(arena, line, 1, &tokens);
        struct underline found =
            underline_find(&tokens, (struct underlined){column, .is_call = round & 1, .is_write = round & 2});
        if ((found.length && found.column < 1) || found.length < 0 || found.column - 1 + found.length > length)
            cr_assert_fail("column %d of \"%s\"", column, line);
    }
}

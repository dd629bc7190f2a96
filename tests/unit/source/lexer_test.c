#include "core/source/file.h"
#include "tests/support/harness.h"

SUITE(lexer);

// Of the statement on the last line.
static const char *last_statement(const char *source)
{
    struct frame frame = {.file = "a.cpp", .line = (int)strings_split(test_arena(), source, '\n').count};
    write_file(frame.file, source);
    struct tokens tokens = source_statement(source_of(report_create(test_arena()), &frame), frame.line);
    return tokens_text(test_arena(), &tokens, 0, tokens.count);
}

Test(lexer, comments_are_nothing_and_nothing_else_is_a_comment)
{
    const char *cases[][2] = {
        {"a = /* b; */ c; // d", "a = c;"},
        {"x;\na =\n/*\n\n\n\n\n\n\n\n\n\n\n y; */\nb;", "a = b;"},
        {"s = \"/*\";\na = b; /* c */", "a = b;"},
        {"s = \"\\\"/*\";\na = b; /* c */", "a = b;"},
        {"q = '\"'; /* \"\n*/ a = b;", "a = b;"},
        {"n = 1'000; /* it's\n*/ a = b;", "a = b;"},
        {"s = R\"x(\n/* )\" \n)x\";\na = b; /* c */", "a = b;"},
        {"#error don't\n;\na = b; /* c */", "a = b;"},
        {"x;\r\na = b; // c\r", "a = b;"},
        {"/*\nint f(void) {\nreturn *p; // cgo's C */", "return *p;"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_str_eq(last_statement(cases[i][0]), cases[i][1], "%s gives %s", cases[i][0],
                         last_statement(cases[i][0]));
}

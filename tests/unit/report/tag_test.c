#include "core/base/buffer.h"
#include "core/diagnose/tags.h"
#include "core/report/tag.h"
#include "tests/support/harness.h"

#include <regex.h>

SUITE(tag_parser);

static const char *random_message(uint64_t *state)
{
    static const char *const pieces[] = {"{{", "{{", "}}", "}}", "{", "}", " ", "\n", "node", "node ", "x", "%s\xff"};
    struct buffer text = buffer_in(test_arena());
    for (uint64_t count = random_below(state, 24); count > 0; count--)
        buffer_add(&text, pieces[random_below(state, COUNT_OF(pieces))]);
    return text.text;
}

Test(tag_parser, finds_what_the_grammar_finds)
{
    regex_t grammar;
    cr_assert_eq(regcomp(&grammar, "[{][{]([^ {}\n]+) ([^ {}\n][^{}\n]*)[}][}]", REG_EXTENDED), 0);
    uint64_t state = 1;
    int found = 0;
    for (int round = 0; round < 20000; round++) {
        const char *text = random_message(&state);
        regmatch_t parts[3];
        struct tag tag;
        bool has_tag = tag_find(test_arena(), text, &tag), agrees = has_tag == !regexec(&grammar, text, 3, parts, 0);
        if (has_tag && agrees)
            agrees = tag.start == text + parts[0].rm_so && tag.end == text + parts[0].rm_eo &&
                     text_equal(tag.type, format("%.*s", parts[1].rm_eo - parts[1].rm_so, text + parts[1].rm_so)) &&
                     text_equal(tag.name, format("%.*s", parts[2].rm_eo - parts[2].rm_so, text + parts[2].rm_so));
        if (!agrees)
            cr_assert_fail("%s", text);
        found += has_tag;
    }
    regfree(&grammar);
    cr_assert_gt(found, 200);
}

Test(tag_parser, expansion_changes_only_the_known_tags)
{
    struct report *report = report_create(test_arena());
    struct frame place = {.file = "model.c", .line = 8};
    VECTOR_PUSH(test_arena(), &report->origins, {.role = ROLE_DEFINED, .name = "node x", .culprit = &place});
    uint64_t state = 2;
    for (int round = 0; round < 5000; round++) {
        const char *before = random_message(&state), *text = format("%s{{node x}}%s", before, random_message(&state));
        struct strings followers = {0};
        if (!text_equal(tags_expand(report, text, &followers),
                        text_replace(test_arena(), text, "{{node x}}", "node x (defined at model.c:8)")) ||
            followers.count != 1)
            cr_assert_fail("%s", text);
    }
}

#include "core/privacy/mask.h"
#include "core/privacy/program_text.h"
#include "tests/support/harness.h"

#include <string.h>

SUITE(mask);

static struct report *report_with(const char *message, const char *value)
{
    struct report *report = report_create(test_arena());
    report->message = message;
    VECTOR_PUSH(test_arena(), &report->values, {"copy", value, .state = STATE_KNOWN});
    return report;
}

// Entries are separated by '|'.
static struct report *masked(struct report *report, const char *environment)
{
    struct strings words = strings_split(test_arena(), "password key token", ' ');
    struct strings entries = strings_split(test_arena(), environment, '|');
    struct secrets secrets = {test_arena(), .words = &words};
    secrets_add_from_environment(&secrets, &entries);
    report_mask(report, &secrets);
    return report;
}

Test(mask, copies_go_and_the_text_around_them_stays)
{
    static const char *const cases[][2] = {
        {"\"sk-ABCDEFGH\"", "<masked>"},
        {"0x10 \"Basic sk-ABCDEFGH.\"", "0x10 \"Basic <masked>.\""},
        {"{\"ABCDEFGH\", b'1234', 34 '\"', \"pin 1234\"}", "{<masked>, <masked>, 34 '\"', \"pin <masked>\"}"},
        {"\"cut in sk-A\"...", "\"cut in <masked>\"..."},
        {"\"a q\\\"uo\\\\te!\"", "\"a <masked>!\""},
        {"\"from a URL: Tr0ub4dor\"", "\"from a URL: <masked>\""},
        {"{\"abc\", \"port 12345\", \"ABCD\", \"\", 1234, \"/home/ann\", \"true\"}", NULL},
        {"\"index 4096 in production\"", NULL},
    };
    const char *environment = "A_KEY=abc|B_KEY=1234|TOKEN=sk-ABCDEFGH|C_KEY=q\"uo\\te|URL=pg://a:Tr0ub4dor@h|"
                              "PWD=/home/ann|USE_KEY=true|TOKEN_TTL=4096|KEY_MODE=production";
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct report *report = masked(report_with(NULL, cases[i][0]), environment);
        cr_expect_str_eq(report->values.items->text, cases[i][1] ? cases[i][1] : cases[i][0], "%s",
                         report->values.items->text);
        cr_expect_eq(report->notes.count, cases[i][1] ? 1 : 0);
    }
}

Test(mask, a_shape_in_one_text_gives_away_a_copy_in_an_earlier_one)
{
    cr_assert_str_eq(masked(report_with("refused s3cret", "\"password=s3cret\""), "")->message, "refused <masked>");
}

Test(mask, our_own_word_is_no_copy)
{
    struct report *own = report_with(NULL, "1"), *repeated = report_with("no read", "1");
    own->summary = "read through a NULL pointer";
    repeated->summary = "assertion failed: no read";
    cr_assert_str_eq(masked(own, "PASSWORD=read")->summary, "read through a NULL pointer");
    cr_assert_str_eq(masked(repeated, "PASSWORD=read")->summary, "assertion failed: no <masked>");
}

Test(mask, a_value_keeps_its_lengths_and_numbers_without_its_text)
{
    static const char *const cases[][3] = {
        {"0x10 \"caf\xc3\xa9 \\\"\\x00\"", "0x10 <7 characters>"},
        {"{'a': b'\\xff\\n', 2: \"it's\"...}", "{<1 character>: <2 bytes>, 2: <at least 4 characters>}"},
        {"{c = 39 ''', s = \"a=<masked>\", e = \"\", t = <class 'int'>}",
         "{c = 39 ''', s = <text>, e = \"\", t = <class 'int'>}"},
        {"\"\\x90\\x91\xc3\xa9\\x85\"", "<5 bytes>"},
        {"vector of 9 {104 'h', 125 '}', 200, ...}", "vector of 9 {...}"},
        {"{{104, 105}, {1, 2}, {104, 4711}}", "{{104, 105}, {1, 2}, {104, 4711}}", "{{...}, {1, 2}, {104, 4711}}"},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        const char *const *texts = cases[i / 2];
        struct report *report = report_with(NULL, texts[0]);
        report->written_by = i % 2 ? NULL : "today's";
        report_drop_program_text(report);
        cr_expect_str_eq(report->values.items->text, i % 2 && texts[2] ? texts[2] : texts[1], "%s",
                         report->values.items->text);
    }
}

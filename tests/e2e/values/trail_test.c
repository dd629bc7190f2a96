// The trail in each output, on cores, and on code that cannot be followed. naming_test.c checks that it is true.
#include "core/base/buffer.h"
#include "core/report/json.h"
#include "tests/support/harness.h"

#include <string.h>

SUITE(trail);

// The NULL comes from line 14 with one argument, and from line 15 with two.
static void shop_build(const char *compiler)
{
    write_file("shop.c", "#include <stddef.h>\n"
                         "struct customer { long id, discount; } *guest, first;\n"
                         "__attribute__((noinline)) struct customer *find(int id)\n{\n"
                         "    if (id == 7)\n        return &first;\n    return NULL;\n}\n"
                         "__attribute__((noinline)) long discount_of(struct customer *who)\n"
                         "{ return who->discount; }\n"
                         "int main(int count, char **words)\n{\n    long sum = **words;\n"
                         "    if (count == 2) sum += discount_of(find(count < 3));\n"
                         "    sum += discount_of(guest);\n    return sum;\n}\n");
    must("%s -g shop.c -o shop", compiler);
}

static const char *trail_text(const struct report *report)
{
    struct buffer text = buffer_in(test_arena());
    FOR_EACH (step, &report->trail)
        buffer_printf(&text, "%d:%d %s %s; ", step->frame, step->line, how_vocabulary.words[step->how],
                      step->expression);
    return text.text;
}

Test(trail, a_core_has_the_live_trail)
{
    shop_build("gcc");
    const struct report *live = shimmed("./shop one").report;
    cr_assert_str_eq(trail_text(live), "0:10 used who; 1:14 returned find(count < 3); ");
    cr_assert_eq(live->trail.items[1].returned_at->line, 7);
    must("gdb -nx -q -batch -ex run -ex 'gcore core' --args ./shop one; test -s core");
    const char *json = must("faultline core --format json core");
    const struct report *core = report_parse(test_arena(), json, strlen(json), &(struct error){0});
    cr_assert_str_eq(trail_text(core), trail_text(live));
    cr_assert_eq(report_origin(core, ROLE_PRODUCED)->culprit->line, 14);
}

Test(trail, a_saved_report_prints_it_as_it_was_printed)
{
    shop_build("clang");
    struct shimmed_run run = shimmed("./shop one");
    assert_says(run.outcome.err, "The value came from find:\nshop.c:14: in main: ");
    assert_says(run.outcome.err, "\nshop.c:7: in find: the NULL is the one on this line\n");
    cr_assert_str_eq(must("faultline show reports/*.json"), run.outcome.err);
}

Test(trail, triage_counts_the_places_of_one_cause)
{
    shop_build("gcc");
    sh("faultline run --report-dir all sh -c './shop one; ./shop one two; ./shop uno dos'");
    const char *text = sh("faultline triage all").out;
    assert_says(text, "3 crashes, 1 cause\n");
    assert_says(text, "\n    2x from shop.c:15, in main\n    1x from shop.c:14, in main\n");
    cr_assert_str_eq(must("faultline triage all --format json | jq -c '[.groups[].produced[] | [.line, .count]]'"),
                     "[[15,2],[14,1]]\n");
}

Test(trail, sarif_and_the_page_show_it)
{
    shop_build("gcc");
    sh("faultline run --report-dir all ./shop one; faultline triage all --format sarif --output sarif; "
       "faultline triage all --format html --output page");
    cr_assert_str_eq(must("jq -c '.runs[0].results[0].codeFlows | map([.threadFlows[0].locations[].location"
                          ".physicalLocation.region.startLine])' sarif"),
                     "[[7,14,10],[14,10]]\n");
    assert_says(read_file("page"), "<p>The value came from find:</p>");
    assert_says(read_file("page"),
                "<dt>shop.c:14  in main</dt><dd>if (count == 2) sum += discount_of(find(count &lt; 3));");
}

// `filler` lies between the pointer's source and its use, in the caller.
static const struct report *filled_crash(const char *filler)
{
    write_file("app.c", format("int *nowhere;\nint use(int *pointer) { return *pointer; }\nint main(int count)\n{\n"
                               "    int *lost = nowhere;\n    if (count > 9)\n        __asm__(\"%s\");\n"
                               "    return use(lost);\n}\n",
                               filler));
    must("gcc -g -w app.c -o app");
    const struct report *report = shimmed("./app").report;
    cr_assert_str_eq(report->expression, "pointer");
    return report;
}

Test(trail, ends_at_code_that_cannot_be_followed)
{
    cr_assert_not_null(report_origin(filled_crash("nop"), ROLE_PRODUCED));
    const char *fillers[] = {IS_AARCH64 ? "br x9" : ".byte 0x06, 0x07, 0x27", ".fill 100000, 4, 0x90909090"};
    for (size_t i = 0; i < COUNT_OF(fillers); i++) {
        const struct report *report = filled_crash(fillers[i]);
        cr_assert_eq(report->trail.count, 1, "%s", trail_text(report));
        cr_assert_null(report_origin(report, ROLE_PRODUCED));
    }
}

static struct shimmed_run copying_crash(int rounds)
{
    struct buffer source = buffer_in(test_arena());
    buffer_add(&source, "int *nowhere;\nint main(void)\n{\n    int *a = nowhere, *b;\n");
    for (int i = 0; i < rounds; i++)
        buffer_add(&source, "    b = a;\n    a = b;\n");
    buffer_add(&source, "    return *a;\n}\n");
    write_file("app.c", source.text);
    must("gcc -g app.c -o app");
    return shimmed("./app");
}

Test(trail, a_long_way_is_shortened_and_then_cut)
{
    struct shimmed_run run = copying_crash(40);
    cr_assert_eq(report_origin(run.report, ROLE_PRODUCED)->culprit->line, 4);
    cr_assert_leq(run.report->trail.count, 32);
    cr_assert_lt(strings_split(test_arena(), run.outcome.err, '\n').count, 30);
    cr_assert_null(report_origin(copying_crash(2000).report, ROLE_PRODUCED));
}

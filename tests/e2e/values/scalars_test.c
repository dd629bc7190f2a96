#include "tests/e2e/values/scenes.h"

#include <string.h>

SUITE(scalars);

static const struct report_value *value_named(const struct report *report, const char *name)
{
    FOR_EACH (value, &report->values)
        if (text_equal(value->name, name))
            return value;
    cr_assert_fail("no value %s", name);
    return NULL;
}

// Addresses differ between two runs.
static const char *addresses_removed(const char *text)
{
    char *result = text_replace(test_arena(), text, "NULL", "0x0");
    for (char *at = result; (at = strstr(at, "0x")); at += 2) {
        const char *end = at + 2 + strspn(at + 2, "0123456789abcdef");
        if (end > at + 3)
            memmove(at + 2, end, strlen(end) + 1);
    }
    return result;
}

static void gdb_agreement_check(const char *compiler, int least_known)
{
    scenes_build(compiler, "values.c");
    struct shimmed_run run = scene_run("", "scalars");
    struct strings lines = strings_split(test_arena(),
                                         must("gdb -nx -q -batch -ex run -ex 'echo VALUES\\n' -ex 'info args' -ex "
                                              "'info locals' --args ./cases scalars | sed '1,/^VALUES/d'"),
                                         '\n');
    int known = 0;
    FOR_EACH (line, &lines) {
        const char *equals = strstr(*line, " = ");
        if (!equals)
            continue;
        const struct report_value *value = value_named(run.report, format("%.*s", (int)(equals - *line), *line));
        if (!text_equal(report_value_state_word(value), "known"))
            continue;
        known++;
        // Faultline also shows what a pointer to a struct points at.
        const char *ours = addresses_removed(value->text),
                   *theirs = addresses_removed(
                       text_replace(test_arena(), equals + 3, "<synthetic pointer>", "<optimized out>"));
        cr_expect(text_equal(ours, theirs) || (text_equal(theirs, "0x") && text_starts(ours, "0x {")),
                  "%s: gdb has %s, the report %s", compiler, *line, value->text);
    }
    cr_assert_geq(known, least_known, "%s: %d known\n%s", compiler, known, run.outcome.err);
}

Test(scalars, values_agree_with_gdb)
{
    gdb_agreement_check("gcc", 17);
    gdb_agreement_check("clang", 17);
    gdb_agreement_check("gcc -gdwarf-4", 17);
    gdb_agreement_check("gcc -O2", 8);
    gdb_agreement_check("clang -O2", 7); // clang 19 keeps one fewer than 14
}

Test(scalars, secrets_are_masked_and_values_can_be_turned_off)
{
    scenes_build("gcc", "values.c");
    struct shimmed_run run = scene_run("", "secrets");
    assert_never_says(run.outcome.err, "hunter2");
    assert_never_says(must("cat reports/*.json"), "hunter2");
    cr_assert_str_eq(report_value_state_word(value_named(run.report, "db_password")), "masked");
    cr_assert_str_eq(report_value_state_word(value_named(run.report, "apiKey")), "masked");
    assert_says(value_named(run.report, "current")->text, "{user = \"admin\", password = <masked>}");
    assert_says(value_named(run.report, "monkey")->text, "\"banana\"");
    assert_says(value_named(run.report, "pin")->text, "\"4711\"");
    cr_assert_str_eq(report_value_state_word(value_named(scene_run("FAULTLINE_SECRET=pin", "secrets").report, "pin")),
                     "masked");

    run = scene_run("FAULTLINE_VALUES=off", "scalars");
    cr_assert_eq(run.report->values.count, 0);
    cr_assert_str_eq(run.report->expression, "missing");
    assert_never_says(must("cat reports/*.json"), "shelf");
}

Test(scalars, a_local_that_is_not_set_is_not_shown_as_fact)
{
    for (int i = 0; i < 2; i++) {
        scenes_build(i ? "clang" : "gcc", "values.c");
        const struct report *report = scene_run("", "unset").report;
        cr_assert_str_eq(report->values.items[0].name, "result");
        cr_assert_str_eq(report_value_state_word(value_named(report, "result")), "uninitialized");
        cr_assert_str_eq(report_value_state_word(value_named(report, "never")), "uninitialized");
        cr_assert_null(value_named(report, "never")->text);
        cr_assert_str_eq(report_value_state_word(value_named(report, "sometimes")), "perhaps-uninitialized");
        cr_assert_str_eq(value_named(report, "always")->text, "4");
        FOR_EACH (value, &report->values)
            cr_assert_str_neq(value->name, "later");
    }
}

Test(scalars, values_are_bounded_and_escaped)
{
    scenes_build("gcc", "values.c");
    struct shimmed_run run = scene_run("", "awkward");
    FOR_EACH (value, &run.report->values)
        cr_assert_lt(strlen(value->text), 100, "%s", value->name);
    assert_says(value_named(run.report, "endless")->text, "x\"...");
    assert_says(value_named(run.report, "many")->text, "0, ...}");
    cr_assert_str_eq(value_named(run.report, "wild")->text, "0x10 <unreadable>");
    assert_says(run.outcome.err, "[2J");
    assert_never_says(run.outcome.err, "\033");
}

Test(scalars, library_types_show_their_contents)
{
    for (int i = 0; i < 2; i++) {
        scenes_build(i ? "clang++" : "g++", "values.cpp");
        const struct report *report = scene_run("", "library_types").report;
        cr_assert_str_eq(value_named(report, "title")->text, "\"a title\"");
        cr_assert_str_eq(value_named(report, "brief")->text, "\"short\"");
        cr_assert_str_eq(report_value_state_word(value_named(report, "brief")), "known");
        cr_assert_str_eq(value_named(report, "lengthy")->text, "\"yyyyyyyyyyyyyyyyyyyyyyyyyyyyyy\"");
        cr_assert_str_eq(value_named(report, "now")->text, "closed");
        cr_assert_str_eq(value_named(report, "counts")->text, "vector of 3 {1, 2, 3}");
        cr_assert_str_eq(value_named(report, "empty")->text, "NULL");
    }
}

#include "tests/support/harness.h"

SUITE(hints);

static struct shimmed_run fault_run(const char *name)
{
    must("gcc -g $PROGRAMS/cases/faults/%s.c -o app", name);
    return shimmed("./app");
}

Test(hints, every_built_in_hint_has_a_case)
{
    cr_assert_str_eq(must("sed -n 's/^.hint \\(.*\\)]/\\1/p' $ROOT/config/defaults/hints.conf | sort"),
                     must("grep -rhoP '^(// )?hint: \\K.*' $PROGRAMS/cases | grep -vx none | sort -u"));
}

Test(hints, a_project_s_hints_can_select_on_facts_and_functions)
{
    write_file("faultline.conf", "[hint ours]\nfact = null-dereference\nfact = memory-fault\nfunction = main\n"
                                 "say = Source env.sh first.\n"
                                 "[hint other-fact]\nfact = double-free\nsay = Not this one.\n"
                                 "[hint other-function]\nfunction = NULL\nsay = Not this one.\n"
                                 "[hint other-exception]\nexception = getenv\nsay = Not this one.\n");
    struct shimmed_run run = fault_run("unchecked_getenv");
    assert_says(run.outcome.err, "Source env.sh first.");
    assert_never_says(run.outcome.err, "Not this one.");
}

Test(hints, a_project_s_hints_need_every_word_and_are_numbered)
{
    write_file("faultline.conf", "[hint ours]\nwhen = main\nwhen = strlen\nsay = Source env.sh first.\n"
                                 "[hint other]\nwhen = main\nwhen = strcmp\nsay = Not this one.\n"
                                 "[hint string-literal]\nwhen = literal\nsay =\n");
    struct shimmed_run run = fault_run("unchecked_getenv");
    cr_assert_eq(run.report->hints.count, 2);
    assert_says(run.outcome.err, "Hint 2: Source env.sh first.");
    cr_assert_eq(fault_run("literal_write").report->hints.count, 0);
}

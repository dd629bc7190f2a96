// Whatever becomes of the reporter, something is printed and the program dies its own death.
#include "tests/support/harness.h"

#include <signal.h>

SUITE(reporter_trouble);

#define SOURCE "$PROGRAMS/shim/crashes.c"

// A copy of the shim, which looks for its reporter in ./bin.
static void tree_make(bool has_mock)
{
    must("mkdir lib bin && cp $SHIM lib && cp " SOURCE " . && gcc -g -w -pthread crashes.c -o crashes");
    if (has_mock)
        must("gcc -w -I$ROOT $PROGRAMS/shim/reporter.c -o bin/faultline");
}

static const char *crash_with(const char *variables, const char *state)
{
    struct outcome outcome = sh("exec env LD_PRELOAD=$PWD/lib/libfaultline.so FAULTLINE_REAL=$BUILD/bin/faultline "
                                "%s ./crashes %s",
                                variables, state);
    cr_assert_eq(outcome.status, -SIGSEGV, "%s: status %d\n%s", variables, outcome.status, outcome.err);
    cr_assert_str_empty(outcome.out);
    return outcome.err;
}

static const char *fault_place(void)
{
    return format("crashes.c:%d", line_of("crashes.c", "// FAULT"));
}

static void assert_bare_lines(const char *text, const char *reason)
{
    assert_says(text, " crashed: SIGSEGV at 0x0\nfaultline: in /");
    assert_says(text, reason);
}

Test(reporter_trouble, a_missing_one_leaves_bare_lines_that_annotate_resolves)
{
    tree_make(false);
    const char *text = crash_with("", "fault");
    assert_bare_lines(text, "could not be started");
    write_file("log", text);
    assert_says(must("faultline annotate log"), fault_place());
    must("echo junk >bin/faultline && chmod +x bin/faultline");
    assert_bare_lines(crash_with("", "fault"), "could not be started");
}

Test(reporter_trouble, one_that_ends_early_leaves_bare_lines)
{
    tree_make(true);
    assert_bare_lines(crash_with("FAULTLINE_MOCK=killed", "fault"), "the reporter failed");
    assert_bare_lines(crash_with("FAULTLINE_MOCK=quits", "racing_threads"), "the reporter failed");
    const char *text = crash_with("FAULTLINE_MOCK=chatters", "fault");
    assert_bare_lines(text, "the reporter failed");
    assert_never_says(text, "noise");
}

Test(reporter_trouble, a_second_is_started_however_soon_the_first_has_died)
{
    tree_make(true);
    cr_assert_str_empty(crash_with("FAULTLINE_MOCK=hurries", "fault"));
}

Test(reporter_trouble, one_that_never_ends_is_cut_off)
{
    tree_make(true);
    assert_bare_lines(crash_with("FAULTLINE_MOCK=stopped FAULTLINE_DEADLINE=0.3", "fault"), "passed its deadline");
    assert_bare_lines(crash_with("FAULTLINE_MOCK=floods FAULTLINE_DEADLINE=0.3", "fault"), "passed its deadline");
    assert_bare_lines(crash_with("FAULTLINE_MOCK=postpones FAULTLINE_DEADLINE=0.3", "fault"), "passed its deadline");
    assert_bare_lines(crash_with("FAULTLINE_MOCK=stalls", "fault"), "the reporter failed");
}

Test(reporter_trouble, the_draft_is_printed_when_it_gets_no_further)
{
    tree_make(true);
    const char *text = crash_with("FAULTLINE_MOCK=crashes-after-draft", "fault");
    assert_says(text, format("\n%s:", fault_place()));
    assert_says(text, "Note: the reporter failed; this is what it had found.");
    assert_never_says(text, "faultline annotate");
    text = crash_with("FAULTLINE_MOCK=stops-after-draft FAULTLINE_DEADLINE=3", "fault");
    assert_says(text, format("\n%s:", fault_place()));
    assert_says(text, "Note: the reporter passed its deadline");
}

Test(reporter_trouble, the_shim_survives_corrupt_requests)
{
    tree_make(true);
    for (int seed = 1; seed <= 25; seed++)
        cr_assert_str_not_empty(crash_with(format("FAULTLINE_MOCK=nonsense FAULTLINE_SEED=%d", seed), "fault"));
}

Test(reporter_trouble, the_reporter_survives_corrupt_records)
{
    tree_make(true);
    for (int seed = 1; seed <= 60; seed++) {
        const char *variables =
            format("FAULTLINE_MOCK=spoils-%s FAULTLINE_SEED=%d", seed % 2 ? "event" : "memory", seed);
        assert_says(crash_with(variables, "ticking"), "faultline: ");
        cr_assert_str_eq(must("cat real-signals && rm real-signals"), "0\n", "%s", variables);
    }
}

Test(reporter_trouble, signals_that_arrive_during_the_report_do_not_change_the_ending)
{
    tree_make(true);
    assert_bare_lines(crash_with("FAULTLINE_MOCK=signals", "alarm_handled"), "the reporter failed");
}

// Each kind of crash, in each state that has misled a shim: the same ending, and a true report or none.
#include "tests/support/harness.h"

SUITE(endings);

enum { CANNOT_BE_TRIED = 77 };

#define FAULTS "null divide trap wild literal truncated"
#define ABORTS "abort assert free"
#define ALL_LIBRARIES "LD_PRELOAD=$SHIM:$BUILD/lib/libfaultline-errors.so:$BUILD/lib/libfaultline-heap.so "

enum expectation { REPORTED, UNREPORTED, EITHER };

static const char *kind_of(const char *crash)
{
    static const char *const kinds[][2] = {
        {"null", "null-dereference"}, {"divide", "division-by-zero"}, {"trap", "trap"},
        {"wild", "bad-address"},      {"literal", "read-only-write"}, {"truncated", "bus-error"},
        {"unmapped", "bad-address"},  {"overflow", "stack-overflow"}, {"abort", "abort"},
        {"assert", "assertion"},      {"free", "heap-corruption"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_equal(crash, kinds[i][0]))
            return kinds[i][1];
    return NULL;
}

static void endings_check(const char *state, const char *crashes, enum expectation expectation)
{
    must(
        "[ -e app ] || { cp $PROGRAMS/shim/endings.c . && gcc -g -w -pthread -Wl,-z,now endings.c -o app -lseccomp; }");
    struct strings names = strings_split(test_arena(), crashes, ' ');
    FOR_EACH (crash, &names) {
        if (!DIVISION_TRAPS && text_equal(*crash, "divide"))
            continue;
        const char *command = format("./app %s %s", state, *crash);
        struct outcome plain = sh("exec %s", command);
        if (plain.status == CANNOT_BE_TRIED)
            machine_lacks(state);
        cr_assert_neq(plain.status, 2, "no such state: %s", state);
        for (int has_all = 0; has_all < 2; has_all++) {
            struct shimmed_run run = shimmed("%s%s", has_all ? ALL_LIBRARIES : "", command);
            cr_assert_eq(run.outcome.status, plain.status, "%s: %d, not %d\n%s", command, run.outcome.status,
                         plain.status, run.outcome.err);
            cr_assert_str_eq(run.outcome.out, plain.out, "%s", command);
            if (plain.status > 0 && has_all) // a failing exit is an error's report
                continue;
            cr_assert(expectation == EITHER || run.reports.count == (expectation == REPORTED), "%s: %zu reports\n%s",
                      command, run.reports.count, run.outcome.err);
            cr_assert(!run.report ||
                          (text_equal(report_kind_word(run.report), kind_of(*crash)) && run.report->culprit &&
                           run.report->culprit->line == line_of("endings.c", format("// %s\n", *crash))),
                      "%s\n%s", command, run.outcome.err);
        }
    }
}

Test(endings, a_thread_that_blocks_everything_is_reported)
{
    endings_check("blocked_thread", FAULTS " overflow " ABORTS, REPORTED);
    endings_check("after_spawn", "null free", REPORTED);
    endings_check("handler_after_blocking", FAULTS, REPORTED);
    endings_check("handler_after_blocking", ABORTS, EITHER); // whether the handler runs depends on glibc's version
}

Test(endings, a_handler_that_gives_up_leaves_a_report_of_the_first_signal)
{
    endings_check("raises_again", FAULTS " " ABORTS, REPORTED);
    endings_check("raises_at_once", FAULTS " " ABORTS, REPORTED);
    endings_check("one_shot", FAULTS, REPORTED);
    endings_check("handler_faults", "divide trap abort", REPORTED);
    assert_says(shimmed("./app handler_faults trap").outcome.err, "itself faulted with SIGSEGV, at endings.c:");
}

Test(endings, an_earlier_fault_that_was_handled_is_not_blamed)
{
    endings_check("after_handled_fault", "divide " ABORTS, REPORTED);
    endings_check("littered_stack", "null abort", REPORTED);
}

Test(endings, alternate_stacks_stay_the_programs_own)
{
    endings_check("older_thread", FAULTS " abort", REPORTED);
    endings_check("older_thread", "overflow", REPORTED);
    endings_check("stale_stack", FAULTS " " ABORTS, REPORTED);
    endings_check("cramped_abort", "null", REPORTED);
    endings_check("cramped_raise", "null", UNREPORTED);
    endings_check("two_pending", "none", UNREPORTED);
    endings_check("tiny_fiber", "abort", REPORTED);
    endings_check("interrupt_handled", "overflow", REPORTED);
}

Test(endings, the_shims_own_memory_is_not_taken_for_the_programs)
{
    endings_check("plain", "unmapped", REPORTED);
    assert_says(shimmed("./app plain unmapped").outcome.err, "where nothing is mapped");
}

Test(endings, a_guard_page_inside_the_stacks_mapping_is_a_stack_overflow)
{
    endings_check("marked_guard", "overflow", REPORTED);
}

Test(endings, the_shim_stands_down_before_a_filter_that_it_would_trip)
{
    endings_check("clone_kills", "null abort none", UNREPORTED);
    endings_check("sigaltstack_kills", "null none", UNREPORTED);
    endings_check("sigaction_fails", "null divide", UNREPORTED);
    endings_check("strict_mode", "null", UNREPORTED);
    endings_check("filter_in_other_thread", "null none", UNREPORTED);
    endings_check("other_call_kills", "null abort", REPORTED);
}

Test(endings, a_thread_that_cannot_be_stopped_does_not_outlive_the_crash)
{
    endings_check("unstoppable_sleeper", "null", UNREPORTED);
    assert_says(shimmed("./app unstoppable_sleeper null").outcome.err, "could not be stopped");
    endings_check("unstoppable_spinner", "null", EITHER);
}

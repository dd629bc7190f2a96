// faultline why: its runs, its input and output, and each refusal. tests/programs/cases/why has the kinds of store.
#include "tests/support/harness.h"

#include <signal.h>
#include <string.h>

SUITE(why);

static void store_build(void)
{
    must("cp $PROGRAMS/why/store.c . && gcc -g store.c -o store");
}

// `command` has `WHY` in place of Faultline's own words.
static struct shimmed_run why(const char *command)
{
    must("rm -rf runs reports");
    struct shimmed_run run = {
        sh("%s", text_replace(test_arena(), command, "WHY", "faultline why --report-dir reports --")),
        reports_in("reports"), NULL};
    cr_assert_eq(run.reports.count, 1, "%s", run.outcome.err);
    run.report = run.reports.items[0];
    return run;
}

static void assert_found(struct shimmed_run run)
{
    const struct origin *stored = report_origin(run.report, ROLE_STORED);
    cr_assert(stored && stored->culprit->line == line_of("store.c", "// expired"), "%s", run.outcome.err);
}

static void assert_refused(struct shimmed_run run, const char *reason, const char *runs)
{
    cr_assert_null(report_origin(run.report, ROLE_STORED), "%s", run.outcome.err);
    assert_says(run.outcome.err, format("Note: The store was not found: %s", reason));
    assert_never_says(run.outcome.err, "never set");
    cr_assert_str_eq(read_file("runs"), runs);
}

Test(why, only_the_first_run_shows_and_decides_the_ending)
{
    watchpoints_require();
    store_build();
    struct shimmed_run run = why("exec WHY ./store plain");
    assert_found(run);
    cr_assert_eq(run.outcome.status, -SIGSEGV);
    cr_assert_str_eq(run.outcome.out, "output of run 1\n");
    cr_assert(text_starts(run.outcome.err, "faultline why: running the command again"), "%s", run.outcome.err);
    const char *sentence =
        format("\nstore.c:%d: cart->owner was set to NULL here, in expire < main (", line_of("store.c", "// expired"));
    assert_says(run.outcome.err, sentence);
    assert_says(must("faultline show reports/*.json"), sentence);
    const char *before = report_origin(run.report, ROLE_STORED)->before; // where the kernel puts a program
    cr_assert(text_starts(before, "0x5555") || text_starts(before, "0xaaaa"), "%s", before);
    assert_never_says(must("cat reports/*.json"), "\"word\"");
    assert_never_says(why("FAULTLINE_VALUES=off WHY ./store plain").outcome.err, "value before");
}

Test(why, a_command_that_does_not_crash_runs_once)
{
    struct outcome outcome = sh("faultline why sh -c 'echo ran >>runs; exit 3'");
    cr_assert_eq(outcome.status, 3);
    cr_assert_str_eq(read_file("runs"), "ran\n");
    cr_assert_str_eq(outcome.err, "faultline why: the command did not crash\n");
}

Test(why, run_suggests_it_and_runs_once)
{
    store_build();
    assert_says(sh("faultline run ./store 'a b'").err, "To find the cause: faultline why -- ./store 'a b'\n");
    cr_assert_str_eq(read_file("runs"), "x");
    assert_says(sh("mkdir below; faultline run sh -c 'cd below && ../store'").err,
                "/below && faultline why -- ../store\n");
    assert_says(shimmed("./store --password hunter2").outcome.err, "faultline why -- COMMAND\n");
    assert_never_says(shimmed("./store aborts").outcome.err, "faultline why");
}

Test(why, standard_input_is_replayed)
{
    watchpoints_require();
    store_build();
    write_file("lines", "skipped\nexpire\n");
    assert_found(why("echo expire | WHY ./store input"));
    assert_found(why("yes expire | WHY ./store input"));
    assert_found(why("{ read -r _; WHY ./store input; } <lines"));
}

Test(why, input_that_is_not_read_stays_in_its_pipe)
{
    cr_assert_str_eq(must("printf 'a\\nb\\nc\\n' | { faultline why sleep 0.1; faultline why sh -c 'read -r _'; cat; }"),
                     "b\nc\n");
    cr_assert_str_eq(must("seq 100000 | faultline why cat | cksum"), must("seq 100000 | cksum"));
}

Test(why, piped_input_arrives_as_it_would_have)
{
    cr_assert_str_eq(must("head -c 60000 /dev/zero >zeros; mkfifo pipe; exec 3<>pipe; cat zeros >&3; "
                          "faultline why dd bs=64k count=1 status=none <&3 | wc -c"),
                     "60000\n");
    cr_assert_str_eq(
        must("mkfifo gate; (seq 50000 &) | faultline why setsid -f sh -c 'read -r _ <gate; wc -l >n; mv n count'; "
             "echo >gate; until [ -e count ]; do sleep 0.05; done; cat count"),
        "50000\n");
}

static void assert_line_is_true_or_absent(const char *compiler, const char *way)
{
    must("cp $PROGRAMS/why/joined.c . && %s -g -O2 joined.c -o joined", compiler);
    struct shimmed_run run = why(format("WHY ./joined %s", way));
    const struct origin *stored = report_origin(run.report, ROLE_STORED);
    cr_assert(stored && stored->culprit && !text_equal(stored->culprit->function, "main"), "%s", run.outcome.err);
    int line = stored->culprit->line;
    cr_assert(!line || line == line_of("joined.c", format("// %s", way)), "%s: %s", compiler, run.outcome.err);
}

Test(why, a_line_that_the_optimiser_has_blurred_is_never_wrong)
{
    watchpoints_require();
    const char *ways[] = {"nested", "element", "branch", "dispatch"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        assert_line_is_true_or_absent("gcc", ways[i]);
        assert_line_is_true_or_absent("clang", ways[i]);
    }
}

Test(why, a_terminal_is_left_to_the_first_run)
{
    watchpoints_require();
    store_build();
    must("script -qec 'faultline why test -t 0' /dev/null");
    assert_found(why("script -qec 'WHY ./store plain' /dev/null"));
    const char *said = why("echo expire | script -qec 'WHY ./store input' /dev/null").outcome.out;
    assert_says(said, "a later run did not crash");
    assert_says(said, "typed at a terminal is not replayed");
}

Test(why, the_crash_may_be_anywhere_below_the_command)
{
    tool_require("ctest", "command -v ctest");
    watchpoints_require();
    store_build();
    write_file("CTestTestfile.cmake", "add_test(fine true)\nadd_test(cart ./store plain)\n");
    struct shimmed_run run = why("WHY ctest -j2");
    assert_found(run);
    cr_assert_eq(run.outcome.status, 8);
    run = why("WHY ./store forks");
    assert_found(run);
    assert_says(run.outcome.err, "before this process was forked");
    assert_never_says(run.outcome.err, "another thread");
}

Test(why, a_run_that_differs_is_not_believed)
{
    watchpoints_require();
    store_build();
    assert_refused(why("WHY ./store heals"), "a later run did not crash", "xxx");
    assert_refused(why("WHY ./store elsewhere"), "a later run crashed elsewhere", "xxx");
    assert_refused(why("WHY ./store moves"), "a later run crashed at another address", "xxx");
}

Test(why, a_store_that_no_watchpoint_sees_is_not_blamed_on_another)
{
    watchpoints_require();
    store_build();
    assert_refused(why("WHY ./store kernel"), "the word was last changed by the kernel or another process", "xxx");
    assert_refused(why("WHY ./store shared"), "the word was last changed by the kernel or another process", "xxx");
}

Test(why, an_atomic_store_is_found_unless_a_watchpoint_would_make_it_loop)
{
    watchpoints_require();
    must("cp $PROGRAMS/why/store.c . && gcc -g %s store.c -o store", IS_AARCH64 ? "-march=armv8.1-a" : "");
    if (!IS_AARCH64 || sh("grep -qw atomics /proc/cpuinfo").status == 0) {
        const struct origin *stored = report_origin(why("WHY ./store atomic").report, ROLE_STORED);
        cr_assert(stored && stored->culprit->line == line_of("store.c", "// exchanged"));
    }
    if (IS_AARCH64) {
        must("gcc -g -march=armv8-a -mno-outline-atomics store.c -o store");
        assert_refused(why("WHY ./store atomic"), "the word is changed by exclusive loads and stores", "xxx");
    }
}

Test(why, an_abort_with_no_word_gets_one_guarded_run)
{
    store_build();
    assert_refused(why("WHY ./store aborts"), "this crash could not be traced to a word", "xx");
}

Test(why, a_machine_that_cannot_watch_runs_it_once)
{
    store_build();
    must("gcc $PROGRAMS/why/deny.c -o deny -lseccomp");
    assert_refused(why("./deny personality WHY ./store plain"), "address randomisation cannot be turned off", "x");
    assert_says(sh("./deny personality faultline doctor").out, "seccomp=unconfined");
    watchpoints_require();
    assert_refused(why("./deny ptrace WHY ./store plain"), "ptrace is denied", "x");
    assert_refused(why("./deny watchpoints WHY ./store plain"), "this machine has no hardware watchpoints", "x");
}

Test(why, an_interruption_leaves_no_process)
{
    watchpoints_require();
    store_build();
    const char *signals[] = {"TERM", "KILL"};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct outcome outcome =
            sh("rm -f runs pids; TMPDIR=$PWD faultline why ./store waits & until [ -e pids ]; do sleep 0.05; done; "
               "kill -%s $!; wait $!; for pid in $(cat pids); do "
               "while grep -qs '^[0-9]* (.*) [^Z]' /proc/$pid/stat; do sleep 0.05; done; done",
               signals[i]);
        assert_text(outcome.err, "a later run was interrupted", i == 0, __FILE__, __LINE__);
    }
    must("rm -f pids; faultline why sh -c 'setsid sleep 1000 & echo $! >pids; wait' & until [ -s pids ]; do sleep "
         "0.05; done; "
         "kill $!; wait $!; while grep -qs '^[0-9]* (.*) [^Z]' /proc/$(cat pids)/stat; do sleep 0.05; done");
}

Test(why, it_needs_no_privilege)
{
    watchpoints_require();
    store_build();
    must("cp -r $BUILD/bin $BUILD/lib . && chmod -R a+rwX .");
    const char *drop = sh("[ $(id -u) = 0 ]").status ? "" : "setpriv --reuid 65534 --regid 65534 --clear-groups";
    assert_found(why(format("%s bin/WHY ./store plain", drop)));
}

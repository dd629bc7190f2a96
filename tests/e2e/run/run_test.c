// faultline run: what passes through it, and what it says at the end.
#include "tests/e2e/run/terminal.h"
#include "tests/support/harness.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

SUITE(run);

static void crasher_build(const char *flags)
{
    write_file("app.c", "int *volatile nowhere;\nint main(void)\n{\n    return *nowhere;\n}\n");
    must("gcc -g %s app.c -o app", flags);
}

Test(run, passes_input_output_and_the_ending_through)
{
    struct outcome outcome = sh("echo in | faultline run -- sh -c 'cat; echo err >&2; exit 7'");
    cr_assert_eq(outcome.status, 7);
    cr_assert_str_eq(outcome.out, "in\n");
    cr_assert_str_eq(outcome.err, "err\n");
    crasher_build("");
    outcome = sh("exec faultline ./app");
    cr_assert_eq(outcome.status, -SIGSEGV);
    assert_says(outcome.err, "\napp.c:4:12: in main: nowhere is NULL\n");
    cr_assert(text_ends(outcome.err, "\nRerun: faultline run -- ./app\n"), "%s", outcome.err);
    assert_never_says(outcome.err, "no report");
}

Test(run, leaves_descriptors_signal_settings_and_other_preloads_alone)
{
    const char *probes[] = {"grep -E '^Sig(Blk|Ign)' /proc/self/status", "ls /proc/self/fd"};
    const char *start = "env --ignore-signal=INT,CHLD --block-signal=USR1";
    for (size_t i = 0; i < COUNT_OF(probes); i++)
        cr_assert_str_eq(must("%s faultline run --hang-after 9 %s", start, probes[i]), must("%s %s", start, probes[i]));
    assert_says(must("LD_PRELOAD=libm.so.6 faultline run printenv LD_PRELOAD"), "libfaultline.so:libm.so.6\n");
    cr_assert_str_empty(must("mkdir t; TMPDIR=$PWD/t faultline run true; ls -A t"));
}

Test(run, its_own_failures_follow_env)
{
    write_file("plain", "");
    cr_assert_eq(sh("faultline run ./missing").status, 127);
    cr_assert_eq(sh("faultline run ./plain").status, 126);
    cr_assert_eq(sh("faultline run --no-such-flag true").status, 125);
    cr_assert_eq(sh("faultline run --known missing touch ran").status, 125);
    cr_assert_neq(access("ran", F_OK), 0);
}

Test(run, forwards_a_signal_sent_to_it)
{
    write_file("job", "trap 'exit 9' TERM; touch ready; while :; do sleep 0.05; done\n");
    cr_assert_eq(sh("faultline run sh job & until [ -e ready ]; do sleep 0.05; done; kill $!; wait $!").status, 9);
    // A survivor would hold the output open.
    cr_assert_str_empty(sh("faultline run sh -c 'touch begun; sleep 5 >&- 2>&-; echo survived' & "
                           "until [ -e begun ]; do sleep 0.05; done; kill -9 $!")
                            .out);
}

Test(run, job_control_works_on_a_terminal)
{
    write_file("job", "trap 'echo interrupted; exit 5' INT\n[ -t 0 ] && echo has-terminal\n"
                      "while read -r line; do echo \"got-$line\"; done\n");
    struct terminal terminal = terminal_open();
    terminal_expect(terminal, "faultline run --hang-after 100 sh job\n", "has-terminal");
    for (int round = 0; round < 2; round++) {
        terminal_expect(terminal, "\032", "Stopped");
        terminal_expect(terminal, "fg\nagain\n", "got-again");
    }
    terminal_expect(terminal, "\003", "prompt>");
    terminal_expect(terminal, "echo status-$?\n", "status-5");
    terminal_close(terminal);
}

Test(run, a_swallowed_crash_is_reported_and_fails_only_on_request)
{
    crasher_build("");
    const char *script = "sh -c './app 2>captured; true' ";
    struct outcome outcome = sh("faultline run --report-dir reports %s", script);
    cr_assert_eq(outcome.status, 0);
    assert_says(outcome.err, "\napp.c:4:");
    assert_never_says(read_file("captured"), "faultline");
    cr_assert_eq(sh("faultline run --fail-on-crash %s", script).status, 1);
    cr_assert_eq(sh("faultline run --fail-on-crash sh -c './app; exit 4'").status, 4);
    must("faultline triage reports --write-known known && faultline run --fail-on-crash --known known %s", script);
}

Test(run, explains_a_death_without_a_report)
{
    crasher_build("-static");
    struct outcome outcome = sh("exec faultline run ./app");
    cr_assert_eq(outcome.status, -SIGSEGV);
    assert_says(outcome.err, "died of SIGSEGV with no report: it is statically linked");
    assert_says(outcome.err, "For its report: faultline why -- ./app\n");
    assert_never_says(sh("faultline run ./app --password hunter2").err, "hunter2");
    outcome = sh("exec faultline run sh -c 'kill -9 $$'");
    cr_assert_eq(outcome.status, -SIGKILL);
    assert_says(outcome.err, "SIGKILL with no report: that signal cannot be caught");
}

Test(run, system_programs_and_expected_deaths_are_no_causes)
{
    assert_never_says(sh("faultline run --errors sh -c 'cat missing; ls missing; exit 3'").err, "faultline");
    crasher_build("");
    write_file("Makefile", "check:\n\t./app\n");
    cr_assert_str_eq(must("faultline run --errors --format json timeout 100 make -s check | jq -c '[.groups[].count]'"),
                     "[1]\n");
    write_file("faultline.conf", "[options]\nexpect = ap*\n");
    struct outcome outcome = sh("faultline run --fail-on-crash sh -c './app; true'");
    cr_assert_eq(outcome.status, 0);
    assert_never_says(outcome.err, "faultline");
}

Test(run, a_crash_loop_is_capped_and_counted)
{
    crasher_build("");
    assert_says(sh("faultline run --report-dir r --max-reports 2 sh -c 'for i in 1 2 3 4 5 6 7; do ./app; done'").err,
                "faultline: 7 crashes, 1 cause\n");
    cr_assert_eq(reports_in("r").count, 2);
    assert_says(sh("faultline triage r").out, "\n7x app.c:4");
}

Test(run, under_github_actions_it_annotates_and_adds_to_the_summary)
{
    crasher_build("");
    write_file("summary", "earlier\n");
    const char *start = "GITHUB_ACTIONS=true GITHUB_WORKSPACE=$PWD GITHUB_STEP_SUMMARY=summary faultline run";
    assert_says(sh("%s bash -c '{ ./app; } 2>/dev/null; printf open >&2'", start).err,
                "open\n::error file=app.c,line=4,");
    assert_says(read_file("summary"), "earlier\n## Faultline: 1 crash, 1 cause\n");
    cr_assert_str_eq(must("%s --format github ./app 2>&1 | grep -c ^::error", start), "1\n");
}

Test(run, a_report_is_whole_although_the_temporary_folder_is_full_or_gone)
{
    machine_require("mount namespaces", "mkdir full && unshare -rm mount -t tmpfs none full");
    crasher_build("");
    const char *troubles[] = {"rm -r \"$FAULTLINE_RUN_FOLDER\"", "mount -t tmpfs -o ro none \"$FAULTLINE_RUN_FOLDER\"",
                              "ulimit -S -f 0", "./app; rm -r \"$FAULTLINE_RUN_FOLDER\" app; exit"};
    for (size_t i = 0; i < COUNT_OF(troubles); i++) {
        write_file("job", format("exec 2>/dev/null; %s; ./app; true\n", troubles[i]));
        struct outcome outcome = sh("faultline run --fail-on-crash unshare -rm sh job");
        cr_assert_eq(outcome.status, 1, "%s: %s", troubles[i], outcome.err);
        assert_says(outcome.err, "  nowhere = NULL\n");
    }
}

Test(run, a_new_cause_has_a_line_while_the_command_goes_on)
{
    crasher_build("");
    write_file("job", "exec 2>/dev/null; ./app; ./app; until grep -q app.c log; do sleep 0.05; done; kill -9 $PPID\n");
    sh("faultline run sh job 2>log");
    cr_assert_str_eq(read_file("log"), "faultline: new cause: app.c:4 nowhere is NULL: app\n");
}

Test(run, a_report_that_cannot_be_printed_is_saved)
{
    crasher_build("");
    const char *start = "XDG_STATE_HOME=$PWD/state faultline run --fail-on-crash";
    cr_assert_eq(sh("%s sh -c './app 2>/dev/null; true' 2>/dev/full", start).status, 1);
    cr_assert_eq(sh("exec 2> >(true); wait $!; %s sh -c 'exec 2>&-; ./app; sleep 0.5'", start).status, 1);
    assert_says(sh("faultline triage state").out, "2x app.c:4");
}

Test(run, a_crash_is_counted_although_no_reporter_could_start)
{
    crasher_build("");
    must("mkdir lib && cp $SHIM lib");
    struct outcome outcome =
        sh("faultline run --fail-on-crash sh -c 'LD_PRELOAD=$PWD/lib/libfaultline.so ./app; true'");
    cr_assert_eq(outcome.status, 1);
    assert_says(outcome.err, "died of SIGSEGV, and its report did not arrive");
}

Test(run, exits_and_messages_count_only_when_the_command_fails)
{
    write_file("app.c", "#include <stdlib.h>\n#include <sys/stat.h>\n#include <unistd.h>\n"
                        "int main(int count, char **words) { struct stat file;\n"
                        "count > 2 ? stat(\"optional.rc\", &file) : access(\"optional.rc\", R_OK);\n"
                        "exit(atoi(words[1])); }\n");
    must("gcc -g app.c -o app");
    cr_assert_str_empty(must("faultline run --errors sh -c './app 2; ./app 5; true' 2>&1"));
    const char *text = sh("faultline run --errors sh -c './app 2; ./app 2 stat'").err;
    assert_says(text, "2 errors, 1 cause\n2x app.c:6 exit 2: ");
    assert_never_says(text, "failed with");
    struct outcome outcome = sh("faultline run --errors --format json sh -c './app 12; ./app 5; ./app 12'");
    assert_says(outcome.err, "3x app.c:6 exit status 5 or exit status 12: ");
    assert_says(outcome.out, "\"summary\": \"exit status 5 or exit status 12\"");
}

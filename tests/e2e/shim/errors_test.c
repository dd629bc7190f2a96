// libfaultline-errors.so.
#include "tests/support/harness.h"

SUITE(errors);

#define WITH_ERRORS "LD_PRELOAD=$SHIM:$BUILD/lib/libfaultline-errors.so "

static void messages_build(const char *flags)
{
    must("cp $PROGRAMS/frameworks/messages.c . && gcc -g -w -pthread %s messages.c -o app", flags);
}

// The report goes to a run's folder instead of standard error, which must then be the same bytes.
static void ways_check(const char *ways)
{
    struct strings names = strings_split(test_arena(), ways, ' ');
    FOR_EACH (way, &names) {
        struct outcome plain = sh("exec ./app %s", *way), bytes = sh("./app %s 2>&1 | od -c", *way);
        struct shimmed_run run = shimmed(WITH_ERRORS "./app %s", *way);
        cr_assert_eq(run.outcome.status, plain.status, "%s", *way);
        cr_assert_str_eq(run.outcome.out, plain.out, "%s", *way);
        cr_assert(text_starts(run.outcome.err, plain.err), "%s: %s", *way, run.outcome.err);
        cr_assert_str_eq(sh("faultline run --errors sh -c './app %s 2>&1 | od -c'", *way).out, bytes.out);
        cr_assert_eq(run.reports.count, 1, "%s: %s", *way, run.outcome.err);
        cr_assert_str_eq(report_kind_word(run.report), "error");
        cr_assert_eq(run.report->culprit->line, line_of("messages.c", format("WAY(\"%s\"", *way)), "%s", *way);
    }
}

Test(errors, each_message_gives_one_report_and_changes_nothing)
{
    messages_build("");
    ways_check("perror perror-null error error-fatal error-long error-nul error-own-name error_at_line one-per-line "
               "warn warn-null warnx err errx vwarn vwarnx verr verrx");
}

Test(errors, each_failing_exit_gives_one_report_and_changes_nothing)
{
    messages_build("-no-pie -fno-pie");
    ways_check("exit _exit _Exit then-exit then-_exit then-clean-up header-then-exit exit-handler");
    cr_assert_null(shimmed(WITH_ERRORS "./app success").report);
    cr_assert_eq(shimmed(WITH_ERRORS "./app goes-on").reports.count, 2);
}

Test(errors, names_the_failed_call_only_when_it_explains_the_error)
{
    messages_build("-O2 -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64");
    const char *err = shimmed(WITH_ERRORS "./app perror").outcome.err;
    assert_says(err, "in main: store: No such file or directory\n");
    assert_says(err, "\n  fopen(\"fixtures/store.ini\") failed with ENOENT.");
    assert_says(err, format("The working directory is %s", must("pwd")));
    assert_says(shimmed(WITH_ERRORS "./app exit").outcome.err, "exit 3 after fopen(\"fixtures/store.ini\")");
    assert_says(shimmed(WITH_ERRORS "./app exec").outcome.err, "execv(\"no/program\") failed with ENOENT");
    err = shimmed(WITH_ERRORS "./app below-descriptor").outcome.err;
    assert_says(err, "openat(descriptor, \"no/such\") failed with ENOENT");
    assert_never_says(err, "working directory");
    assert_never_says(shimmed(WITH_ERRORS "./app other-errno").outcome.err, "failed with");
    assert_never_says(shimmed(WITH_ERRORS "./app warnx").outcome.err, "failed with");
    assert_never_says(shimmed(WITH_ERRORS "./app moved").outcome.err, "working directory");
}

Test(errors, counts_a_site_across_threads_and_afresh_in_a_child)
{
    messages_build("");
    struct shimmed_run run = shimmed(WITH_ERRORS "./app threads");
    cr_assert(run.reports.count == 1 && run.report->count == 1600, "%s", run.outcome.err);
    assert_says(run.outcome.err, "happened 1,600 times");
    run = shimmed(WITH_ERRORS "./app loop");
    cr_assert(run.reports.count == 1 && run.report->count == 50, "%s", run.outcome.err);
    run = shimmed(WITH_ERRORS "./app fork");
    cr_assert_eq(run.reports.count, 2);
    assert_never_says(run.outcome.err, "happened");
}

Test(errors, stops_at_the_cap_and_is_off_unless_asked_for)
{
    messages_build("");
    struct shimmed_run run = shimmed(WITH_ERRORS "FAULTLINE_MAX_ERRORS=2 ./app sites");
    cr_assert_eq(run.reports.count, 2);
    assert_says(run.outcome.err, "has reached max-errors");
    assert_says(run.outcome.err, "app: fifth\n");
    cr_assert_eq(shimmed("faultline-exec --errors ./app sites").reports.count, 5);
    cr_assert_null(shimmed("./app sites").report);
    cr_assert_null(shimmed(WITH_ERRORS "FAULTLINE_ERRORS=off ./app sites").report);
    cr_assert_null(shimmed(WITH_ERRORS "FAULTLINE_DISABLE=1 ./app sites").report);
}

Test(errors, a_librarys_own_warn_error_and_err_are_left_alone)
{
    write_file("own.c", "int err = 5;\nint warn(int a) { return a + 1; }\ndouble error(double a) { return a / 2; }\n"
                        "int inside(void) { return warn(err) + (int)error(8); }\n");
    write_file("app.c", "#include <stdio.h>\nint warn(int), inside(void);\ndouble error(double);\n"
                        "int main(void) { printf(\"%d %g %d\\n\", warn(1), error(3), inside()); }\n");
    must("gcc -shared -fPIC own.c -o libown.so && gcc app.c -L. -lown -Wl,-rpath,$PWD -o app");
    struct shimmed_run run = shimmed(WITH_ERRORS "./app");
    cr_assert_str_eq(run.outcome.out, "2 1.5 10\n");
    cr_assert_str_empty(run.outcome.err);
}

Test(errors, a_dead_or_missing_reporter_costs_one_note)
{
    messages_build("");
    must("mkdir bin lib && cp $BUILD/lib/*.so lib");
    const char *plain = sh("./app sites").err;
    for (int round = 0; round < 2; round++) {
        struct outcome outcome = sh("LD_PRELOAD=$PWD/lib/libfaultline.so:$PWD/lib/libfaultline-errors.so ./app sites");
        const char *note = format("faultline: note: errors are not annotated, because the reporter %s\n",
                                  round ? "failed" : "could not be started");
        cr_assert_eq(outcome.status, 0);
        cr_assert_str_eq(outcome.err, text_replace(test_arena(), plain, "first\n", format("first\n%s", note)));
        must("printf '#!/bin/sh\\nkill -9 $$\\n' >bin/faultline && chmod +x bin/faultline");
    }
}

// Where a report goes, and who may see what.
#include "tests/support/harness.h"

#include <signal.h>
#include <unistd.h>

SUITE(delivery);

static void crashes_build(void)
{
    must("cp $PROGRAMS/shim/crashes.c . && gcc -g -w -pthread crashes.c -o crashes");
}

Test(delivery, an_unusable_stderr_sends_it_to_report_dir_or_else_the_private_folder)
{
    crashes_build();
    const char *ways[] = {"fault 2>&-", "fault 2>/dev/full", "fault 2</dev/null", "broken_stderr"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        struct shimmed_run run = shimmed("./crashes %s", ways[i]);
        cr_assert(run.outcome.status == -SIGSEGV && run.reports.count == 1, "%s", ways[i]);
        cr_assert_eq(reports_in(".state/faultline").count, i, "%s", ways[i]);
        cr_assert_eq(sh("LD_PRELOAD=$SHIM exec ./crashes %s", ways[i]).status, -SIGSEGV);
        cr_assert_eq(reports_in(".state/faultline").count, i + 1, "%s", ways[i]);
    }
    cr_assert_str_eq(must("stat -c %%a .state/faultline"), "700\n");
    sh("unset XDG_STATE_HOME; HOME=$PWD LD_PRELOAD=$SHIM exec ./crashes fault 2>&-");
    cr_assert_eq(reports_in(".local/state/faultline").count, 1);
}

Test(delivery, a_full_disk_leaves_no_part_of_a_report)
{
    crashes_build();
    machine_require("mount namespaces", "mkdir disk && unshare -rm mount -t tmpfs none disk");
    // One page is free, and the report needs more.
    struct outcome outcome = sh("unshare -rm sh -c 'mount -t tmpfs -o size=4k none disk; LD_PRELOAD=$SHIM "
                                "FAULTLINE_REPORT_DIR=disk ./crashes idle_threads 20 >/dev/null; echo $?; ls -A disk'");
    cr_assert_str_eq(outcome.out, "139\n");
    assert_says(outcome.err, "nowhere is NULL");
    assert_says(outcome.err, "No space left on device");
}

Test(delivery, files_are_private_whatever_the_umask_and_hold_no_environment)
{
    crashes_build();
    const char *masks[] = {"0", "277"};
    for (size_t i = 0; i < COUNT_OF(masks); i++) {
        struct outcome outcome = sh("rm -rf out; mkdir out; umask %s; COLOUR=vermilion FAULTLINE_REPORT_DIR=out "
                                    "LD_PRELOAD=$SHIM exec ./crashes fault",
                                    masks[i]);
        cr_assert_str_eq(must("stat -c %%a out/*"), "600\n");
        assert_never_says(format("%s%s", outcome.err, must("cat out/*")), "vermilion");
    }
}

Test(delivery, another_users_link_in_a_shared_folder_is_not_followed)
{
    machine_require("way to act as another user", "ln -s victim link && chown -h 65534 link");
    crashes_build();
    must("mkdir victim && mkdir -m 777 shared && ln -s ../victim shared/out && chown -h 65534 shared/out");
    const char *folders[] = {"shared/out", "shared/out/deeper", "own-link"};
    must("ln -s shared/out own-link");
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        struct outcome outcome = sh("FAULTLINE_REPORT_DIR=%s LD_PRELOAD=$SHIM exec ./crashes fault", folders[i]);
        cr_assert_eq(outcome.status, -SIGSEGV);
        assert_says(outcome.err, "another user's symbolic link");
        cr_assert_str_empty(must("ls -A victim"));
    }
    must("chown -h $(id -u) shared/out");
    sh("FAULTLINE_REPORT_DIR=own-link LD_PRELOAD=$SHIM exec ./crashes fault");
    cr_assert_eq(reports_in("victim").count, 1);
}

Test(delivery, a_link_in_place_of_a_count_is_not_followed)
{
    crashes_build();
    const char *fingerprint = shimmed("./crashes fault").report->fingerprint;
    must("echo 5 >victim && ln -s ../victim reports/%s-0.count", fingerprint);
    sh("FAULTLINE_MAX_REPORTS=1 FAULTLINE_REPORT_DIR=reports LD_PRELOAD=$SHIM exec ./crashes fault");
    cr_assert_str_eq(read_file("victim"), "5\n");
    cr_assert_str_eq(must("find reports -type f -name '*.count' -exec cat {} +"), "1\n");
}

Test(delivery, an_undumpable_process_shows_no_memory)
{
    crashes_build();
    assert_says(shimmed("FAULTLINE_CONTEXT=0 ./crashes dumpable").outcome.err, "in-memory-only");
    struct shimmed_run run = shimmed("./crashes undumpable private-argument");
    cr_assert_eq(run.report->culprit->line, line_of("crashes.c", "// FAULT"));
    const char *all = format("%s%s", run.outcome.err, must("cat reports/*"));
    assert_never_says(all, "in-memory-only");
    assert_never_says(all, "private-argument");
}

Test(delivery, secure_execution_ignores_the_variables)
{
    // The loader ignores LD_PRELOAD here, so the program links the shim.
    must("cp $PROGRAMS/shim/crashes.c . && gcc -g -w -pthread crashes.c -o crashes -Wl,--no-as-needed $SHIM "
         "-Wl,-rpath,$BUILD/lib && cp /usr/bin/id .");
    cr_assert_str_empty(sh("FAULTLINE_DISABLE=1 exec ./crashes fault").err);
    machine_require("way to make a setgid program",
                    "chgrp 65534 crashes id && chmod 2750 crashes id && test $(./id -g) != $(id -g)");
    struct outcome outcome = sh("FAULTLINE_DISABLE=1 FAULTLINE_REPORT_DIR=$PWD/out exec ./crashes dumpable");
    cr_assert_eq(outcome.status, -SIGSEGV);
    assert_says(outcome.err, format("crashes.c:%d", line_of("crashes.c", "// FAULT")));
    assert_never_says(outcome.err, "in-memory-only");
    assert_never_says(outcome.err, "// FAULT");
    cr_assert_neq(access("out", F_OK), 0);
}

Test(delivery, a_worker_that_has_dropped_root_saves_its_report)
{
    if (geteuid() != 0)
        machine_lacks("root user for the tests");
    write_file("worker.c", "#include <unistd.h>\nint main(void) { return setuid(65534) || *(volatile char *)0; }\n");
    must("gcc -g worker.c -o worker && chmod 755 . && mkdir -m 700 closed && cp -r $BUILD/bin $BUILD/lib . && chmod -R "
         "a+rX bin lib");
    const char *ways[] = {"FAULTLINE_REPORT_DIR=made/for/it bin/faultline-exec",
                          "bin/faultline run --report-dir closed/inner"};
    const char *folders[] = {"made/for/it", "closed/inner"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        assert_never_says(sh("%s ./worker", ways[i]).err, "could not be saved");
        cr_assert_eq(reports_in(folders[i]).count, 1, "%s", ways[i]);
        cr_assert_str_eq(must("stat -c %%a %s/*.json", folders[i]), "600\n");
    }
    cr_assert_str_eq(must("stat -c %%a closed/inner"), "700\n");
}

Test(delivery, process_1_gets_a_report_of_its_abort_and_the_same_ending)
{
    machine_require("PID namespaces", "unshare -rpf true");
    write_file("app.c", "#include <assert.h>\n#include <pthread.h>\n#include <signal.h>\n#include <unistd.h>\n"
                        "void *idle(void *none) { for (;;) pause(); }\nint main(int count, char **words) {\n"
                        "pthread_create(&(pthread_t){0}, 0, idle, 0);\nraise(SIGABRT);\nassert(count > 1); }\n");
    must("gcc -g -pthread app.c -o app");
    struct outcome outcome = sh("FAULTLINE_REPORT_DIR=r unshare -rpf faultline-exec ./app; echo $?");
    cr_assert_str_eq(outcome.out, sh("unshare -rpf ./app; echo $?").out);
    assert_says(outcome.err, "\napp.c:9:1: in main: assertion failed: count > 1\n");
    cr_assert_eq(reports_in("r").count, 1);
    cr_assert_str_eq(must("unshare -rpf faultline-exec ./app lives 2>&1"), "", "it ignores what it raises");
}

Test(delivery, systemd_s_filter_of_resources_and_privileges_lets_a_report_be_saved)
{
    crashes_build();
    must("gcc $PROGRAMS/shim/hardened.c -o hardened -lseccomp");
    cr_assert_eq(sh("FAULTLINE_REPORT_DIR=r exec ./hardened faultline-exec ./crashes fault").status, -SIGSEGV);
    cr_assert_eq(reports_in("r").count, 1);
}

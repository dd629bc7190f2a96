// A library that crashes, stalls or prints during an inspection costs only the step that it was in.
#include "tests/support/harness.h"

#include "core/base/path.h"

#include <signal.h>
#include <stdlib.h>

SUITE(isolation);

#define FAULTY "LD_PRELOAD=$PWD/faulty.so "
#define NO_LINES "The debug info of shop could not be read in time, or is damaged."

// Leaves a shim whose reporter has the faulty libdw.
static void programs_build(void)
{
    harness_allow_skipped_steps();
    must("gcc -shared -fPIC $PROGRAMS/shim/faulty_libdw.c -o faulty.so && cp $PROGRAMS/demo/orders.c "
         "$PROGRAMS/triage/stuck.c . && "
         "gcc -g -pthread orders.c -o shop && gcc -g stuck.c -o stuck && mkdir lib bin && cp $SHIM lib");
    write_file("bin/faultline",
               must("echo '#!/bin/sh'; echo \"LD_PRELOAD=$PWD/faulty.so exec $BUILD/bin/faultline \\$1\""));
    must("chmod +x bin/faultline");
}

static struct shimmed_run crash_with(const char *fault)
{
    struct shimmed_run run =
        shimmed("LD_PRELOAD=$PWD/lib/libfaultline.so FAULTLINE_DEADLINE=4 FAULTLINE_FAULT='%s' ./shop", fault);
    cr_assert(run.outcome.status == -SIGSEGV && run.reports.count == 1, "%s:\n%s", fault, run.outcome.err);
    return run;
}

Test(isolation, a_crash_is_reported_without_the_step_that_failed)
{
    programs_build();
    struct shimmed_run run = crash_with("location crash");
    cr_assert(run.report->culprit->line && !run.report->values.count && run.report->threads.count == 2);
    assert_says(run.outcome.err, "Looking for values failed or took too long.");
    const char *faults[] = {"begin crash", "begin stall"};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        run = crash_with(faults[i]);
        cr_assert_str_eq(run.report->culprit->function, "order_total");
        assert_says(run.outcome.err, NO_LINES);
    }
}

Test(isolation, a_second_reporter_is_told_which_step_has_failed)
{
    programs_build();
    must("sed -i '1a echo >>$FAULTLINE_STARTS' bin/faultline");
    setenv("FAULTLINE_STARTS", format("%s/starts", path_current_directory(test_arena())), 1);
    crash_with("none");
    cr_assert_str_eq(must("wc -l <starts; rm starts"), "1\n");
    // Had it to find the step for itself, it would stall there too, and have no time left for the others.
    assert_never_says(crash_with("begin stall").outcome.err, "Looking for");
    cr_assert_str_eq(must("wc -l <starts"), "2\n");
}

Test(isolation, a_librarys_message_harms_nothing)
{
    programs_build();
    struct shimmed_run run = crash_with("begin location print");
    cr_assert(run.report->values.count && !run.report->notes.count);
    assert_never_says(run.outcome.err, "libdw");
}

Test(isolation, the_commands_outlive_it)
{
    programs_build();
    must("gdb -q -nx -batch -ex run -ex 'gcore core' ./shop; strip -o bare shop; "
         "LD_PRELOAD=$SHIM FAULTLINE_REPORT_DIR=saved ./bare; mkdir symbols; cp shop symbols; "
         "rm -r bin; LD_PRELOAD=$PWD/lib/libfaultline.so ./shop 2>log; echo end >>log");
    const char *faults[] = {"FAULTLINE_FAULT='begin crash'", "FAULTLINE_FAULT='begin stall' FAULTLINE_DEADLINE=0.2"};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        assert_says(must(FAULTY "%s faultline core core", faults[i]), NO_LINES);
        assert_says(must(FAULTY "%s faultline show --debug-dir symbols saved/*.json", faults[i]),
                    "could not be read in time");
        const char *annotated = must(FAULTY "%s faultline annotate log", faults[i]);
        assert_says(annotated, NO_LINES);
        assert_says(annotated, "\nend\n");
        struct outcome doctor = sh(FAULTY "%s faultline doctor ./shop", faults[i]);
        cr_assert_eq(doctor.status, 1);
        assert_says(doctor.out, "its debug info is damaged");
    }
}

Test(isolation, a_supervised_command_does_not_notice)
{
    programs_build();
    write_file("slow.c", "#include <unistd.h>\nint main(void) { usleep(700000); return 7; }\n");
    cr_assert_eq(
        sh("gcc -g slow.c -o slow && " FAULTY "FAULTLINE_FAULT='begin crash' faultline run --hang-after 0.1 ./slow")
            .status,
        7);
    struct outcome outcome =
        sh(FAULTY "FAULTLINE_FAULT='begin stall' faultline run --deadline 0.5 --timeout 1 ./stuck relock");
    cr_assert_eq(outcome.status, 124);
    assert_says(outcome.err, "stuck");
}

Test(isolation, any_deadline_ends_cleanly)
{
    harness_allow_skipped_steps();
    assert_says(must("RUNS=40 $ROOT/tests/bench/short-deadlines"), "core: 40 of 40 clean");
}

Test(isolation, a_subreaper_is_left_no_worker)
{
    must("gcc -g $PROGRAMS/shim/subreaper.c -o subreaper");
    const char *printed = shimmed("./subreaper").outcome.out;
    assert_says(printed, "node x (defined at ");
    assert_says(printed, "\n0 children\n");
}

Test(isolation, a_log_of_many_modules_takes_few_processes)
{
    write_file("part.c", "int part(int *in)\n{\n    return *in;\n}\n");
    must("gcc -g -shared -fPIC part.c -o part.so; at=$(nm part.so | sed -n 's/ T part$//p'); for i in $(seq 30); do "
         "cp part.so part$i.so; printf '==1==ERROR: AddressSanitizer: SEGV on unknown address 0x0\\n"
         "    #0 0x1000  (%%s+0x%%x)\\n\\n==1==ABORTING\\n' $PWD/part$i.so 0x$at; done >log");
    // Each module takes a descriptor, and each running worker another.
    cr_assert_str_eq(must("ulimit -n 50; faultline annotate log | grep -c '^part.c:2'"), "30\n");
}

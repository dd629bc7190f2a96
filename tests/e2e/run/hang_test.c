// --hang-after, --timeout and attach.
#include "tests/support/harness.h"

SUITE(hang);

// Starts after `./stuck WAY &`, and returns when that process has settled into its wait.
#define SETTLE "until [ -e ready ] && ! grep -qv '^[0-9]* (stuck) S' /proc/$!/task/*/stat; do sleep 0.05; done; "

static void stuck_build(void)
{
    must("cp $PROGRAMS/triage/stuck.c . && gcc -g stuck.c -o stuck");
}

// Yama lets an ordinary user trace only descendants.
Test(hang, timeout_reports_and_ends_the_whole_tree)
{
    stuck_build();
    struct outcome outcome =
        sh("faultline run --timeout 2 sh -c '(setsid ./stuck relock & echo $! >pid); ./stuck ring; true'");
    cr_assert_eq(outcome.status, 124);
    assert_says(outcome.err, "faultline: 2 hangs, 2 causes\n");
    assert_says(outcome.err,
                format("1x stuck.c:%d deadlock, 3 threads each hold the next one's", line_of("stuck.c", "// ring")));
    assert_says(outcome.err, format("1x stuck.c:%d deadlock, a thread waits for a mutex that it holds itself",
                                    line_of("stuck.c", "// again")));
    cr_assert_neq(sh("grep -s '(stuck) [^Z]' /proc/$(cat pid)/stat").status, 0);
}

Test(hang, a_static_programs_libc_is_not_its_own_code)
{
    must("cp $PROGRAMS/triage/stuck.c . && gcc -g -static -pthread stuck.c -o stuck");
    assert_says(sh("faultline run --timeout 2 ./stuck ring").err,
                format("1x stuck.c:%d deadlock", line_of("stuck.c", "// ring")));
}

Test(hang, a_mutex_whose_holder_has_ended_is_no_cycle)
{
    stuck_build();
    const char *text = sh("faultline run --timeout 1 ./stuck abandoned").err;
    assert_says(text, "holds (it has ended, or is in another process)");
    assert_never_says(text, "deadlock");
}

Test(hang, a_deadlock_in_a_container_is_found)
{
    machine_require("pid namespaces", "unshare -rpf true");
    stuck_build();
    assert_says(sh("faultline run --timeout 2 unshare -rpf ./stuck ring").err, "deadlock, 3 threads");
}

Test(hang, a_busy_loop_that_its_runner_kills_is_a_cause_and_the_runner_is_none)
{
    stuck_build();
    struct outcome outcome = sh("faultline run --hang-after 0.5 --report-dir r sh -c 'timeout 2 ./stuck spin; exit 3'");
    cr_assert_eq(outcome.status, 3);
    assert_says(outcome.err, "faultline: 1 hang, 1 cause\n");
    cr_assert_str_eq(reports_in("r").items[0]->culprit->function, "spin");
    assert_says(outcome.err, "in spin: still running after");
}

Test(hang, what_is_slow_but_ends_by_itself_is_no_failure)
{
    stuck_build();
    const char *scripts[] = {"sleep 1 | ./stuck input && exit 3", "./stuck vfork && exit 3"};
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        struct outcome outcome = sh("faultline run --hang-after 0.2 sh -c '%s'", scripts[i]);
        cr_assert_eq(outcome.status, 3, "%s", scripts[i]);
        cr_assert_str_empty(outcome.err);
    }
    cr_assert_str_empty(sh("faultline run --hang-after 0.2 sh -c 'sleep 100 & sleep 1; kill $!'").err);
}

Test(hang, attach_names_a_deadlock_and_who_holds_what)
{
    attaching_require();
    stuck_build();
    const char *text = must("./stuck ring & " SETTLE "faultline attach --report-dir r $!; kill $!");
    assert_says(text, format("\nstuck.c:%d:", line_of("stuck.c", "// ring")));
    struct report *report = reports_in("r").items[0];
    cr_assert_str_eq(report_kind_word(report), "deadlock");
    int waiters = 0;
    FOR_EACH (thread, &report->threads) {
        waiters += thread->mutex_owner != 0;
        if (thread->mutex_owner)
            assert_says(text, format("which thread %d holds", thread->tid));
    }
    cr_assert_eq(waiters, 3);
}

Test(hang, attach_leaves_a_waiting_or_stopped_process_as_it_was)
{
    attaching_require();
    stuck_build();
    const char *start = "rm -f ready in; mkfifo in; ./stuck input <in & exec 3>in; " SETTLE;
    assert_says(must("%s faultline attach $! && echo >&3 && wait $!", start), "still waiting in epoll_wait");
    must("%s stopped() { until grep -q '(stuck) T' /proc/$!/stat; do sleep 0.05; done; }; "
         "kill -STOP $!; stopped; faultline attach $! && stopped && kill -9 $!",
         start);
}

Test(hang, attach_refuses_what_is_no_process)
{
    const char *cases[][2] = {{"12x", "not a process id"}, {"0", "not a process id"}, {"99999999", "no process"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = sh("faultline attach %s", cases[i][0]);
        cr_assert_eq(outcome.status, 2);
        assert_says(outcome.err, cases[i][1]);
    }
    assert_says(sh("sh -c 'sleep 0.5 & echo $! >pid; exec sleep 100' & "
                   "until grep -qs ') Z' /proc/$(cat pid)/stat; do sleep 0.05; done; "
                   "faultline attach $(cat pid); kill $!")
                    .err,
                "has ended");
}

Test(hang, a_busy_loop_shows_its_variables_on_any_thread)
{
    write_file("app.c", "#include <pthread.h>\nvoid *converge(void *unused) { double error = 1, tolerance = 0.001;\n"
                        "while (error > tolerance) error = error * 0.5 + 0.1;\nreturn 0; }\n"
                        "int main(int count, char **words) { pthread_t thread; if (count > 1) converge(0);\n"
                        "pthread_create(&thread, 0, converge, 0); return pthread_join(thread, 0); }\n");
    must("gcc -g -pthread app.c -o app");
    assert_says(sh("faultline run --timeout 0.5 ./app").err, "  tolerance = 0.001\n");
    assert_says(sh("faultline run --timeout 0.5 ./app main").err, "  error = 0.2");
}

Test(hang, a_timeout_leads_with_the_process_that_is_in_the_users_code)
{
    stuck_build();
    const char *text = sh("faultline run --timeout 0.7 sh -c 'sleep 100 & sleep 100 & ./stuck spin | cat'").err;
    assert_says(text, "was ended\n\nfaultline: stuck (pid");
    assert_says(text, "causes\n1x stuck.c:");
}

Test(hang, a_deadlock_is_printed_and_saved_when_it_is_seen)
{
    stuck_build();
    write_file("job", "./stuck ring & until grep -q deadlock log; do sleep 0.05; done; kill -9 $! $PPID\n");
    sh("faultline run --hang-after 0.3 --report-dir r sh job 2>log");
    assert_says(read_file("log"), "faultline: new cause: stuck.c:");
    cr_assert_eq(reports_in("r").count, 1);
}

Test(hang, a_server_that_a_failing_script_ends_is_no_hang)
{
    const char *scripts[] = {
        "sleep 100 & sleep 0.8; kill $!", "sleep 100 & sleep 0.8; env kill -9 $!",
        "timeout 100 sleep 100 & sleep 0.8; kill $!",
        ("env --block-signal=TERM perl -MPOSIX -e 'sleep 3; sigprocmask SIG_SETMASK, POSIX::SigSet->new' & "
         "sleep 0.8; kill $!"),
        "perl -e '$child = fork or exec qw(sleep 100); sleep 1; kill 15, $child; wait'"};
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        write_file("job", format("%s; wait; exit 1\n", scripts[i]));
        assert_never_says(sh("faultline run --hang-after 0.2 sh job").err, "faultline");
    }
}

Test(hang, it_says_so_where_no_look_is_possible)
{
    must("gcc $PROGRAMS/runs/no_interrupt.c -o no_interrupt -lseccomp");
    struct outcome outcome = sh("./no_interrupt faultline run --timeout 0.3 sleep 100");
    cr_assert_eq(outcome.status, 124);
    assert_says(outcome.err, "hangs cannot be reported: this kernel cannot stop a thread");
}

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
static void attach_require(void)
{
    if (sh("[ $(id -u) = 0 ] || ! grep -qs '[1-9]' /proc/sys/kernel/yama/ptrace_scope").status)
        cr_skip_test("kernel.yama.ptrace_scope forbids attaching");
}

Test(hang, timeout_reports_and_ends_the_whole_tree)
{
    stuck_build();
    struct outcome outcome =
        sh("faultline run --timeout 2 sh -c '(setsid ./stuck relock & echo $! >pid); ./stuck ring; true'");
    cr_assert_eq(outcome.status, 124);
    assert_says(outcome.err, "faultline: 2 failures, 2 causes\n");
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
    if (sh("unshare -rpf true").status)
        cr_skip_test("no pid namespaces");
    stuck_build();
    assert_says(sh("faultline run --timeout 2 unshare -rpf ./stuck ring").err, "deadlock, 3 threads");
}

Test(hang, a_busy_loop_that_its_runner_kills_is_a_cause_and_the_runner_is_none)
{
    stuck_build();
    struct outcome outcome = sh("faultline run --hang-after 0.5 --report-dir r sh -c 'timeout 2 ./stuck spin; exit 3'");
    cr_assert_eq(outcome.status, 3);
    assert_says(outcome.err, "faultline: 1 failure, 1 cause\n");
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
    attach_require();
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
    attach_require();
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

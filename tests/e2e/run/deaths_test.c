// faultline run: every death by a crash counts, and counts once.
#include "tests/support/harness.h"

#include <string.h>

SUITE(deaths);

static void dying_build(void)
{
    must("cp $PROGRAMS/runs/dying.c . && gcc -g -pthread dying.c -o app -lrt && gcc -g -static -pthread dying.c -o "
         "static -lrt");
}

// The command's failure is hidden, as a script may hide it.
static struct outcome hidden(const char *start, const char *command)
{
    write_file("job", format("%s\ntrue\n", command));
    return sh("rm -rf r; faultline %s --report-dir r -- sh job", start);
}

static struct report *only_cause(const char *command)
{
    struct outcome outcome = hidden("run --fail-on-crash", command);
    struct reports reports = reports_in("r");
    cr_assert(outcome.status == 1 && reports.count == 1, "%s: status %d, %zu reports\n%s", command, outcome.status,
              reports.count, outcome.err);
    return reports.items[0];
}

static void assert_clean(const char *command)
{
    struct outcome outcome = hidden("run --fail-on-crash", command);
    cr_assert(outcome.status == 0 && !strstr(outcome.err, "faultline"), "%s: %s", command, outcome.err);
}

static void assert_at_crash(const struct report *report, const char *mark)
{
    cr_assert(report->culprit && report->culprit->line == line_of("dying.c", mark), "%s", report->summary);
}

static const char *const unreportable[][3] = {
    {"./static", "static", "SIGSEGV with no report: it is statically linked"},
    {"env -i ./app", "app", "SIGSEGV with no report: it was started without the shim"},
    {"env LD_PRELOAD=libm.so.6 ./app", "app", "it was started without the shim"},
    {"./app mask", "app", "the signal did not reach the shim"},
    {"./app overflow", "app", "SIGSEGV with no report: the signal did not reach the shim"},
    {"./app abort_handler_returns", "app", "SIGABRT with no report"},
};

Test(deaths, one_with_no_report_has_its_program_its_signal_and_the_reason)
{
    dying_build();
    for (size_t i = 0; i < COUNT_OF(unreportable); i++) {
        const struct report *report = only_cause(unreportable[i][0]);
        cr_assert_eq(report->kind, KIND_UNREPORTED);
        cr_assert_str_eq(report_executable_name(report), unreportable[i][1]);
        assert_says(report->summary, unreportable[i][2]);
        cr_assert_str_eq(report->why, "faultline why -- sh job");
    }
    cr_assert_str_eq(only_cause("./app timer")->signal->name, "SIGSEGV"); // only some versions of glibc mask it
}

Test(deaths, why_gives_the_whole_report_of_each)
{
    dying_build();
    for (size_t i = 0; i < COUNT_OF(unreportable); i++) {
        const char *text = hidden("why", unreportable[i][0]).err, *way = unreportable[i][0];
        struct reports reports = reports_in("r");
        cr_assert_eq(reports.count, 1, "%s: %s", way, text);
        if (strstr(way, "overflow"))
            cr_assert_eq(reports.items[0]->kind, KIND_STACK_OVERFLOW, "%s", text);
        else
            assert_at_crash(reports.items[0], strstr(way, "abort") ? "// abort" : "// crash");
        assert_never_says(text, "no report");
    }
    assert_says(hidden("why", "./static handler_exits").err, "in crash: nowhere is NULL");
    const char *quiet = hidden("why", "./static fine; ./static probe; false").err;
    assert_says(quiet, "faultline why: the command did not crash");
    assert_never_says(quiet, "faultline: ");
}

Test(deaths, why_reports_under_musl_and_in_c_code_that_go_calls)
{
    tool_require("musl-gcc", "command -v musl-gcc");
    tool_require("go", "command -v go");
    must("cp $PROGRAMS/runs/dying.c . && musl-gcc -g dying.c -o app");
    assert_says(only_cause("./app")->summary, "musl");
    assert_says(hidden("why", "./app").err, "in crash: nowhere is NULL");
    write_file("main.go", "package main\n// int *volatile p;\n// void put(int n) { *p = n; }\nimport \"C\"\n"
                          "func try() { defer func() { recover() }(); var q *int; *q = 1 }\n"
                          "func main() { try(); C.put(7) }\n");
    must("GOCACHE=$PWD/cache CGO_CFLAGS='-g -O0' go build -o gopher main.go");
    const char *text = hidden("why", "./gopher").err;
    assert_says(text, "in put: p is NULL");
    assert_says(text, "n = 7");
    cr_assert_eq(reports_in("r").count, 1);
}

Test(deaths, why_leaves_a_debugger_and_a_leak_check_their_ptrace)
{
    dying_build();
    must("gcc -g -fsanitize=address -pthread dying.c -o checked -lrt");
    const char *command =
        "./checked fine && gdb -q -nx -batch -return-child-result -ex run --args ./app fine && ./static";
    assert_says(hidden("why", command).err, "in crash: nowhere is NULL");
}

Test(deaths, every_way_to_start_and_reap_a_child_tells_of_it)
{
    const char *ways[] = {"by_wait",   "by_waitid", "by_wait3",   "by_spawn",     "by_list",
                          "by_system", "by_popen",  "by_peeking", "by_passing_on"};
    dying_build();
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        const struct report *report = only_cause(format("./app %s ./static plain", ways[i]));
        cr_assert_str_eq(report_test_label(report), "static plain", "%s: %s", ways[i], report_test_label(report));
        assert_at_crash(only_cause(format("./app %s ./app plain", ways[i])), "// crash");
        assert_clean(format("./app %s ./static fine", ways[i]));
    }
    must("mkdir below && cp static below/app");
    assert_says(only_cause("./app by_spawn_below ./app")->summary, "statically linked");
    must("faultline run ./app bad_pointer");
}

Test(deaths, a_parent_that_passes_the_signal_on_is_no_second_cause)
{
    const char *parents[] = {"timeout 100", "./static by_passing_on", "faultline run --",
                             "faultline run -- timeout 100"};
    dying_build();
    for (size_t i = 0; i < COUNT_OF(parents); i++)
        assert_at_crash(only_cause(format("%s ./app", parents[i])), "// crash");
    cr_assert_eq(only_cause("faultline run -- ./static")->kind, KIND_UNREPORTED);
    cr_assert_str_eq(only_cause("sh -c 'kill -SEGV $$'")->signal->name, "SIGSEGV");
    assert_says(hidden("run", "./app by_aborting ./app abort").err, "2 crashes, 2 causes");
}

Test(deaths, namespaces_and_a_chroot_do_not_hide_one)
{
    machine_require("namespaces", "unshare -rmnpf true");
    dying_build();
    assert_at_crash(only_cause("unshare -rpf ./app"), "// crash");
    assert_at_crash(only_cause("unshare -rn ./app"), "// crash");
    write_file("private", "exec 3<$PWD/app 4<$PWD/static; mount -t tmpfs none /tmp; cd /; /proc/self/fd/$1; true\n");
    if (!text_starts(getenv("BUILD"), "/tmp/")) {
        cr_assert_str_eq(only_cause("unshare -rm sh private 3")->summary, "nowhere is NULL");
        cr_assert_eq(only_cause("unshare -rm sh private 4")->kind, KIND_UNREPORTED);
    }
    must("mkdir root && cp app root && cp --parents $(ldd app | grep -o '/[^ ]*') root");
    assert_says(only_cause("unshare -r /usr/sbin/chroot root /app")->summary, "under another root");
    hidden("why", "unshare -rpf ./static");
    cr_assert_eq(reports_in("r").count, 1);
    assert_at_crash(reports_in("r").items[0], "// crash");
    assert_clean("unshare -r /usr/sbin/chroot root /app fine");
}

Test(deaths, a_handler_that_exits_gets_its_report_and_a_probe_none)
{
    dying_build();
    const char *ways[] = {"handler_exits", "handler_ends", "abort_handler_ends"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        struct shimmed_run run = shimmed("LD_PRELOAD=$SHIM:$BUILD/lib/libfaultline-errors.so ./app %s", ways[i]);
        cr_assert(run.outcome.status == 3 && run.reports.count == 1, "%s", run.outcome.err);
        assert_at_crash(run.report, i == 2 ? "// abort" : "// crash");
        assert_says(run.outcome.err, "handler ran, and then exited with status 3");
        assert_at_crash(only_cause(format("./app %s", ways[i])), i == 2 ? "// abort" : "// crash");
    }
    const char *other_ways[] = {"handler_complains", "handler_kills", "handler_execs", "handler_forks",
                                "handler_ends_thread"};
    for (size_t i = 0; i < COUNT_OF(other_ways); i++)
        assert_at_crash(only_cause(format("./app %s", other_ways[i])), "// crash");
    struct shimmed_run raced = shimmed("./app handler_is_raced");
    cr_assert(!raced.report || raced.outcome.status == 3, "another thread has used the report's time to exit");
    assert_clean("./app probe; ./app terminated");
}

Test(deaths, a_fault_that_a_test_framework_catches_is_a_cause)
{
    write_file("mocked.c",
               "#include <stdarg.h>\n#include <stddef.h>\n#include <setjmp.h>\n#include <cmocka.h>\n"
               "int *volatile p;\nvoid writes(void **state) { *p = 1; }\nvoid fails(void **state) { fail(); }\n"
               "void reads(void **state) { *state = (void *)(long)*p; }\n"
               "int main(void) { const struct CMUnitTest tests[] = {cmocka_unit_test(writes),\n"
               "cmocka_unit_test(fails), cmocka_unit_test(reads)}; return cmocka_run_group_tests(tests, 0, 0); }\n");
    struct outcome outcome = sh("gcc -g mocked.c -o mocked -lcmocka && faultline run ./mocked");
    cr_assert_eq(outcome.status, 3);
    assert_says(outcome.err, "2 crashes, 2 causes\n1x mocked.c:6 p is NULL: mocked\n1x mocked.c:8 p is NULL");
    write_file("boosted.cpp", "#define BOOST_TEST_MODULE m\n#include <boost/test/unit_test.hpp>\nint *volatile p;\n"
                              "BOOST_AUTO_TEST_CASE(writes) { *p = 1; }\n");
    outcome = sh("g++ -g boosted.cpp -o boosted -l:libboost_unit_test_framework.a && faultline run ./boosted");
    cr_assert_eq(outcome.status, 201);
    assert_says(outcome.err, "\nboosted.cpp:4:");
    assert_says(outcome.err, "Boost.Test caught the signal");
}

Test(deaths, a_death_test_needs_no_report_to_be_expected)
{
    write_file("dies.cpp", "#include <gtest/gtest.h>\n#include <csignal>\n"
                           "TEST(Cart, Dies) { signal(SIGABRT, [](int) {}); EXPECT_DEATH(abort(), \"\"); }\n");
    must("g++ dies.cpp -o dies -lgtest -lgtest_main -pthread");
    assert_clean("./dies >out && ./dies --gtest_death_test_style=threadsafe >out || echo faultline >&2");
}

Test(deaths, a_kill_is_a_cause_only_for_lack_of_memory)
{
    assert_clean("yes | head -1 >/dev/null; sleep 100 & kill -9 $!; wait; sh -c 'kill -9 $$'");
    assert_never_says(sh("faultline run sh -c 'sleep 100 & kill -9 $!; wait; exit 1'").err, "faultline");
    const char *text =
        sh("faultline run sh -c 'sleep 100 & echo $! >pid; wait $!' & "
           "until grep -qs sleep /proc/$(cat pid 2>&-)/comm; do sleep 0.02; done; kill -9 $(cat pid); wait")
            .err;
    assert_says(text, "faultline: sleep (pid ");
    assert_says(text, "died of SIGKILL");
    assert_never_says(text, "memory");
}

Test(deaths, a_kill_for_lack_of_memory_has_the_peak_size)
{
    dying_build();
    write_file("limited",
               "group=/sys/fs/cgroup/memory$(sed -n 's/.*:memory://p' /proc/self/cgroup)/faultline-test-$$\n"
               "mkdir $group || exit 77\necho 60M >$group/memory.limit_in_bytes\n"
               "echo 0 >$group/memory.swappiness\n"
               "sh -c 'echo $$ >$0/cgroup.procs; exec \"$@\"' $group \"$@\"; status=$?\nrmdir $group; exit $status\n");
    machine_require("control group for memory to give", "sh limited true");
    const struct report *report = only_cause("sh limited timeout 100 ./app hog");
    cr_assert_str_eq(report_executable_name(report), "app");
    long peak = strtol(text_after(report->summary, "out of memory: the kernel killed it, at a peak of "), NULL, 10);
    cr_assert(peak > 40 && peak < 70, "%s", report->summary);
    assert_says(sh("sh limited faultline run ./app hog").err, "was killed: out of memory (SIGKILL)");
    const char *with_other_kills[] = {"bash -c 'timeout -s KILL 0.01 sleep 100; ./app hog; true'",
                                      "perl -e '$child = fork or exec qw(./app hog); select undef, undef, undef, 0.05 "
                                      "until `cat /proc/$child/stat` =~ / Z /;"
                                      " select undef, undef, undef, 0.5; kill 9, $child; wait'"};
    for (size_t i = 0; i < COUNT_OF(with_other_kills); i++)
        assert_says(only_cause(format("sh limited %s", with_other_kills[i]))->summary, "out of memory");
    const char *later = "faultline run sh -c './app large & echo $! >pid; wait $!' & sh limited ./app hog; sleep 1; "
                        "kill -9 $(cat pid); wait";
    const char *text = sh("%s", later).err;
    assert_says(text, "died of SIGKILL");
    assert_never_says(text, "memory");
}

// A command that runs `inner` below it, and has the shim.
static const char *parent_around(uint64_t *seed, const char *inner)
{
    static const char *const forms[] = {"./app by_wait sh %s",
                                        "./app by_system sh %s",
                                        "./app by_popen sh %s",
                                        "./app by_spawn sh %s",
                                        "./app by_passing_on sh %s",
                                        "timeout 100 sh %s",
                                        "sh %s | cat",
                                        "sh %s & wait",
                                        "bash %s",
                                        "setsid -w sh %s",
                                        "echo %s | xargs sh",
                                        "faultline run -- sh %s",
                                        "exec sh %s",
                                        "make -s -f /dev/null --eval 'a:;-sh %s'"};
    return text_replace(test_arena(), forms[random_below(seed, COUNT_OF(forms))], "%s", inner);
}

// Returns the name of its script.
static const char *tree_write(uint64_t *seed, const char *name, int depth, const char *crash)
{
    size_t count = 1 + random_below(seed, 3), crashing = random_below(seed, count);
    struct buffer script = buffer_in(test_arena());
    for (size_t i = 0; i < count; i++) {
        const char *own = i == crashing ? crash : NULL;
        const char *line = depth && random_below(seed, 4)
                               ? parent_around(seed, tree_write(seed, format("%s%zu", name, i), depth - 1, own))
                           : own ? own
                                 : "sleep 100 & kill -9 $!; ./static fine";
        buffer_printf(&script, i + 1 < count ? "(%s)\n" : "%s\n", line);
    }
    write_file(name, script.text);
    return name;
}

Test(deaths, a_random_tree_with_one_crash_has_one_cause)
{
    const char *crashes[] = {"./app",        "exec ./app", "./static",    "exec ./static",
                             "env -i ./app", "./app mask", "./app abort", "./app handler_exits"};
    dying_build();
    for (uint64_t round = 1; round <= (uint64_t)variable_number("TREE_ROUNDS", 40); round++) {
        uint64_t seed = round;
        const char *crash = crashes[random_below(&seed, COUNT_OF(crashes))];
        const struct report *report =
            only_cause(format("sh %s", tree_write(&seed, format("t%d-", (int)round), 3, crash)));
        cr_assert_str_eq(report_executable_name(report), strstr(crash, "static") ? "static" : "app", "round %d",
                         (int)round);
    }
}

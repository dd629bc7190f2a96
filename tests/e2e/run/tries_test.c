// faultline why --tries: which run counts, and what is shown of it.
#include "tests/support/harness.h"

SUITE(tries);

static void program_build(const char *source)
{
    write_file("app.c", format("#include <pthread.h>\n#include <semaphore.h>\n#include <signal.h>\n#include <stdio.h>\n"
                               "#include <unistd.h>\n%s",
                               source));
    must("gcc -g app.c -o app -pthread");
}

Test(tries, only_the_failing_try_is_shown_and_ends_it)
{
    must("gcc -g $PROGRAMS/cases/faults/unchecked_getenv.c -o app");
    write_file("job", "echo >>count; n=$(wc -l <count); read -r word; echo \"$word $n\"; echo \"error $n\" >&2\n"
                      "[ \"$n\" -lt 3 ] || ./app || exit 7\n");
    struct outcome outcome = sh("echo try | faultline why --tries 9 sh job");
    cr_assert_eq(outcome.status, 7);
    cr_assert_str_eq(outcome.out, "try 3\n");
    assert_says(outcome.err, "error 3");
    assert_never_says(outcome.err, "error 2");
    assert_says(outcome.err, "it failed on try 3. This failed in 10 of 10 more runs:");
    assert_says(outcome.err, "faultline why --schedule 2 -- sh job");
}

Test(tries, without_a_failure_the_first_is_shown_and_all_are_counted)
{
    struct outcome outcome = sh("faultline why --tries 5 sh -c 'echo >>count; wc -l <count; exit 3'");
    cr_assert_eq(outcome.status, 3);
    cr_assert_str_eq(outcome.out, "1\n");
    cr_assert_str_eq(outcome.err, "faultline why: the command did not crash or deadlock in 5 tries\n");
    cr_assert_str_eq(must("wc -l <count"), "5\n");
}

Test(tries, a_missing_command_is_not_tried)
{
    cr_assert_eq(sh("faultline why --tries 5 ./nothing").status, 127);
    assert_says(sh("faultline run --tries 5 true").err, "--tries does not apply to run");
}

Test(tries, a_rare_deadlock_is_made_to_happen_and_again)
{
    attaching_require();
    program_build(
        "pthread_mutex_t locks[2];\n"
        "void *move(void *side) {\n"
        "    pthread_mutex_lock(&locks[!side]);\n"
        "    pthread_mutex_lock(&locks[!!side]);\n"
        "    pthread_mutex_unlock(&locks[0]), pthread_mutex_unlock(&locks[1]);\n"
        "    return side;\n}\n"
        "int main(void) { pthread_t t; pthread_create(&t, 0, move, &t); move(0); return pthread_join(t, 0); }\n");
    struct outcome outcome = sh("faultline why --tries 200 ./app");
    cr_assert_eq(outcome.status, 124);
    assert_says(outcome.err, "deadlock, 2 threads each hold the other's mutex");
}

Test(tries, a_wait_that_nothing_can_end_counts_but_not_one_for_a_signal)
{
    attaching_require();
    program_build("sem_t never;\nvoid wake(int number) { sem_post(&never); }\n"
                  "int main(int argc, char **argv) {\n"
                  "    if (argc > 1) signal(SIGALRM, wake), alarm(1);\n"
                  "    sem_wait(&never);\n    return 0;\n}\n");
    assert_says(sh("faultline why --schedule 1 ./app").err, "still waiting in sem_wait");
    cr_assert_eq(sh("faultline why --schedule 1 ./app timer").status, 0);
}

Test(tries, two_plain_stores_are_parted)
{
    watchpoints_require();
    program_build("#include <assert.h>\nvolatile int ready, size;\n"
                  "void *fill(void *unused) { ready = 1; size = 8; return unused; }\n"
                  "void *use(void *unused) { assert(!ready || size); return unused; }\n"
                  "int main(void) { pthread_t a, b; pthread_create(&a, 0, fill, 0); pthread_create(&b, 0, use, 0);\n"
                  "    return pthread_join(a, 0) + pthread_join(b, 0); }\n");
    assert_says(sh("faultline why --tries 400 ./app").err, "it failed on try");
}

Test(tries, a_container_is_named_with_both_lines)
{
    watchpoints_require();
    write_file(
        "app.cpp",
        "#include <string>\n#include <thread>\n#include <vector>\nstd::vector<std::string> results;\n"
        "void files() { for (int i = 0; i < 20000; i++) results.push_back(\"a file was read without any trouble\"); }\n"
        "void sockets() { for (int i = 0; i < 20000; i++) results.push_back(\"a socket was read with no trouble\"); }\n"
        "int main() { std::thread one(files), other(sockets); one.join(); other.join(); }\n");
    const char *text = sh("g++ -g app.cpp -o app -pthread && faultline why --tries 200 ./app").err;
    assert_says(text, "a data race on results");
    assert_says(text, "app.cpp:5: ");
    assert_says(text, "app.cpp:6: ");
}

Test(tries, run_suggests_them_only_for_a_program_with_threads)
{
    must("g++ -g $PROGRAMS/cases/races/two_threads_in_one_object.cpp -o threads -pthread && "
         "gcc -g $PROGRAMS/cases/faults/unchecked_getenv.c -o app");
    assert_says(sh("faultline run --report-dir reports ./threads").err, "faultline why --tries 100 -- ./threads");
    assert_says(sh("faultline triage reports").out, "faultline why --tries 100 -- ./threads");
    assert_never_says(sh("faultline run ./app").err, "--tries");
}

Test(tries, neighbours_with_a_lock_each_do_not_race)
{
    watchpoints_require();
    write_file("app.cpp", "#include <cstdlib>\n#include <mutex>\n#include <thread>\nstd::mutex reading, writing;\n"
                          "struct Ring { int head = 0, tail = 0;\n"
                          "  void pop() { std::lock_guard<std::mutex> held(reading); head++; }\n"
                          "  void push() { std::lock_guard<std::mutex> held(writing); tail++; }\n"
                          "  void close() { abort(); } } ring;\n"
                          "int main() { std::thread popping([] { for (int i = 0; i < 9; i++) ring.pop(); });\n"
                          "  for (int i = 0; i < 9; i++) ring.push();\n  popping.join(); ring.close(); }\n");
    const char *text = sh("g++ -g app.cpp -o app -pthread && faultline why --tries 9 --schedule 1 ./app").err;
    assert_says(text, "in Ring::close");
    assert_never_says(text, "data race");
}

Test(tries, correct_programs_pass_whatever_the_tracer_does)
{
    program_build("#include <stdlib.h>\n#include <sys/epoll.h>\nint count;\nvoid ignore(int number) {}\n"
                  "void *work(void *unused) { sigset_t all; sigfillset(&all); pthread_sigmask(SIG_BLOCK, &all, 0);\n"
                  "    count++; return unused; }\n"
                  "int main(void) {\n    pthread_t thread; struct epoll_event event;\n    signal(SIGTRAP, ignore);\n"
                  "    if (!fork()) usleep(2000), _exit(0);\n"
                  "    if (epoll_wait(epoll_create1(0), &event, 1, 10) < 0) abort();\n"
                  "    pthread_create(&thread, 0, work, 0), pthread_join(thread, 0);\n    return raise(SIGTRAP);\n}\n");
    assert_says(sh("faultline why --tries 32 ./app").err, "did not crash or deadlock in 32 tries");
}

Test(tries, a_worker_that_idles_is_not_stuck_while_its_parent_goes_on)
{
    program_build("sem_t never;\nint main(void) { int child = fork(); if (!child) sem_wait(&never);\n"
                  "    sleep(1); return kill(child, SIGKILL); }\n");
    cr_assert_eq(sh("faultline why --schedule 1 ./app").status, 0);
}

Test(tries, output_survives_being_opened_again)
{
    cr_assert_str_eq(sh("faultline why --tries 2 sh -c 'echo one; echo two >/dev/stdout; echo three' | cat").out,
                     "one\ntwo\nthree\n");
}

Test(tries, an_interrupted_try_may_clean_up)
{
    write_file("job", "trap 'echo cleaned; exit 3' TERM; kill -TERM $PPID; while :; do sleep 0.05; done\n");
    struct outcome outcome = sh("faultline why --tries 2 sh job");
    cr_assert_str_eq(outcome.out, "cleaned\n");
    cr_assert_eq(outcome.status, 3);
}

Test(tries, one_that_outlasts_the_timeout_is_reported)
{
    attaching_require();
    program_build("int main(int argc, char **argv) { pause(); }\n");
    struct outcome outcome = sh("faultline why --schedule 1 --timeout 0.5 ./app");
    cr_assert_eq(outcome.status, 124);
    assert_says(outcome.err, "still waiting in pause");
}

// faultline run, its looks and the opt-in libraries leave a command as it would have been.
#include "tests/e2e/run/terminal.h"
#include "tests/support/harness.h"

#include <signal.h>
#include <string.h>

SUITE(undisturbed);

static void transfer_build(void)
{
    must("cp $PROGRAMS/runs/transfer.c . && gcc -g -pthread transfer.c -o transfer");
}

Test(undisturbed, a_look_at_a_blocked_write_shows_its_line_and_loses_no_byte)
{
    transfer_build();
    const char *pipeline = "./transfer send write 2 | ./transfer receive 1200";
    cr_assert_str_eq(must("faultline run --hang-after 0.2 sh -c '%s'", pipeline), must("%s", pipeline));
    const char *builds[] = {"gcc -O0", "clang -O2", "gcc -O2 -fno-omit-frame-pointer"};
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        must("%s -g -pthread transfer.c -o transfer", builds[i]);
        const char *text = sh("faultline run --timeout 0.5 sh -c './transfer send write 2 | sleep 100'").err;
        assert_says(text, format("causes\n1x transfer.c:%d still waiting in write", line_of("transfer.c", "// write")));
        assert_says(text, "  main ");
    }
}

Test(undisturbed, attaching_again_and_again_cuts_no_transfer_short)
{
    attaching_require();
    if (IS_AARCH64)
        machine_lacks("way to complete a transfer that was cut short");
    transfer_build();
    const char *ways[] = {"pair write 1000", "pair sendmsg 1000", "send writev 1000 > >(./transfer receive 0)",
                          "send write 1000 > >(./transfer receive 0)"};
    const char *wanted = must("./transfer pair write 1000");
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        const char *looks = "while faultline attach $! >look 2>&1; do cat look >>looks; done";
        cr_assert_str_eq(must("./transfer %s & %s; wait $!", ways[i], looks), wanted, "%s", ways[i]);
    }
    assert_says(read_file("looks"), "blocks_send");
    must("./transfer copy 100 & while faultline attach $! >look 2>&1; do :; done; wait $!");
}

static const char *step_choose(uint64_t *seed)
{
    static const char *const steps[] = {
        "./transfer send write 3 | ./transfer receive 150",
        "./transfer send writev 40 | cat | ./transfer receive 0",
        "./transfer pair sendmsg 60",
        "yes | head -c 300000 | cksum",
        "sleep 0.15 | cat; echo $?",
        "sleep 100 & sleep 0.12; kill $!; wait $!; echo $?",
        "sleep 100 & sleep 0.12; kill -STOP $!; kill -9 $!; wait $!; echo $?",
        "timeout 0.15 sleep 100; echo $?",
        "setsid -w sh -c 'trap \"echo group; exit 4\" TERM; (sleep 0.12; kill 0) & sleep 100 & wait'; echo $?",
        "trap 'echo trapped' USR1; kill -USR1 $$",
        "perl -e '$SIG{ALRM} = sub { print \"alarm\\n\" }; use Time::HiRes \"alarm\"; alarm 0.15; sleep 100'",
        "perl -e 'print system(\"exit 3\") >> 8, `echo piped`'",
        "perl -e 'fork or exec \"missing\" or exit 5; wait; print $? >> 8'",
        "test -t 0 && test -t 1 && echo terminal",
        "ls /proc/self/fd | wc -l",
    };
    return steps[random_below(seed, COUNT_OF(steps))];
}

Test(undisturbed, random_commands_give_the_same_bytes_and_ending)
{
    static const char *const endings[] = {"exit 0", "exit 7", "kill -INT $$", "kill -HUP $$", "exec false"};
    transfer_build();
    for (uint64_t round = 1; round <= (uint64_t)variable_number("DIFFERENTIAL_ROUNDS", 12); round++) {
        uint64_t seed = round;
        struct buffer script = buffer_in(test_arena());
        for (int i = 0; i < 3; i++)
            buffer_printf(&script, "%s\n", step_choose(&seed));
        write_file("job",
                   format("exec 2>errors\n%s%s\n", script.text, endings[random_below(&seed, COUNT_OF(endings))]));
        const char *form = round % 3 ? "exec %s sh job 2>said" : "exec script -qec 'exec %s sh job 2>said' /dev/null";
        struct outcome plain = sh("%s", text_replace(test_arena(), form, "%s", ""));
        const char *starts[] = {"faultline run", "faultline run --hang-after 0.01"};
        for (size_t i = 0; i < COUNT_OF(starts); i++) {
            struct outcome watched = sh("%s", text_replace(test_arena(), form, "%s", starts[i]));
            cr_assert(watched.status == plain.status && text_equal(watched.out, plain.out),
                      "%s:\n%s%d, not %d:\n%s\nnot:\n%s", starts[i], script.text, watched.status, plain.status,
                      watched.out, plain.out);
        }
    }
}

Test(undisturbed, a_timeout_spares_what_run_has_inherited)
{
    write_file("job", "(until [ -e over ]; do sleep 0.05; done; echo alive >bystander) &\n"
                      "exec faultline run --timeout 0.5 sleep 100 > >(cat >log) 2>&1\n");
    must("bash job >out; touch over; until [ -s bystander ] && grep -q ' cause' log; do sleep 0.05; done");
    assert_says(read_file("log"), "faultline: 1 hang, 1 cause\n");
}

Test(undisturbed, an_alarm_and_the_end_of_a_pipe_reach_where_they_would_have)
{
    cr_assert_eq(sh("exec perl -e 'alarm 1; exec @ARGV' faultline run sleep 100").status, -SIGALRM);
    const char *linger = "until [ -e over ]; do sleep 0.05; done";
    must("faultline run sh -c 'exec >&-; %s' | { cat; touch over; }; rm over", linger);
    must("{ yes; touch over; } | faultline run sh -c 'exec <&-; %s'; rm over", linger);
    must("faultline run sh -c 'exec 3>&-; %s' 3>&1 >out | { cat; touch over; }", linger);
    assert_says(must("faultline run --format json true | cat"), "groups");
    assert_says(must("faultline run --format json --output /dev/fd/3 true 3> >(cat)"), "groups");
    cr_assert_str_eq(must("faultline run sh -c 'ls /proc/$$/fd' <&- 2>&-"), must("sh -c 'ls /proc/$$/fd' <&- 2>&-"));
}

Test(undisturbed, a_command_with_its_own_group_keeps_the_terminal)
{
    struct terminal terminal = terminal_open();
    terminal_expect(terminal, "faultline run timeout 100 sh -c 'echo $$ >reader; exec sed s/^/got-/'\n", "\n");
    terminal_expect(terminal, "first\n", "got-first");
    terminal_expect(terminal, "\032", "Stopped");
    // No parent waits for a grandchild to stop, which until then may still take a line.
    must("until grep -q '(sed) T' /proc/$(cat reader)/stat; do sleep 0.02; done");
    terminal_expect(terminal, "fg\nagain\n", "got-again");
    terminal_expect(terminal, "\003", "^C\r\nprompt>");
    terminal_expect(terminal, "echo status-$?\n", "status-130");
    terminal_expect(terminal, "faultline run timeout 100 head -1 | sed s/^/piped-/\nline\n", "piped-line");
    terminal_expect(terminal,
                    "faultline run timeout 100 sh -c 'sleep 0.3; echo; until [ -e over ]; do sleep 0.05; done' | "
                    "{ read; read word </dev/tty; touch over; echo read-$word; }\nit\n",
                    "read-it");
    terminal_expect(terminal, "faultline run sh -c 'kill -STOP $$; echo ba\"\"ck'\n", "Stopped");
    terminal_expect(terminal, "fg\n", "back");
    terminal_expect(terminal, "faultline run timeout 100 sh -c 'echo be\"\"gun; exec sleep 100' | cat\n", "begun");
    terminal_expect(terminal, "\003", "prompt>");
    terminal_close(terminal);
}

Test(undisturbed, a_32_bit_child_prints_no_loader_error)
{
    machine_require("32-bit glibc", "/lib32/libc.so.6");
    const char *commands[] = {"/lib32/libc.so.6", "sh -c '/lib32/libc.so.6; true'", "env /lib32/libc.so.6",
                              "perl -e 'system \"/lib32/libc.so.6\"'",
                              "make -s -f /dev/null --eval 'a:;/lib32/libc.so.6'"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        cr_assert_str_eq(must("faultline run --errors %s 2>&1", commands[i]), must("/lib32/libc.so.6"), "%s",
                         commands[i]);
}

Test(undisturbed, the_opt_in_libraries_leave_room_near_a_limit)
{
    const char *ways[][2] = {
        {"", "limit_set"}, {"ulimit -v 65536;", "inherited"}, {"", "small_stack"}, {"", "new_pids"}};
    must("gcc -g -pthread -Wl,-z,now $PROGRAMS/runs/limits.c -o app");
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        const char *libraries = "LD_PRELOAD=$SHIM:$BUILD/lib/libfaultline-errors.so:$BUILD/lib/libfaultline-heap.so";
        cr_assert_eq(sh("%s %s ./app %s", ways[i][0], libraries, ways[i][1]).status,
                     sh("%s ./app %s", ways[i][0], ways[i][1]).status, "%s", ways[i][1]);
    }
    cr_assert_str_eq(sh("ulimit -u 200; LD_PRELOAD=$SHIM:$BUILD/lib/libfaultline-errors.so exec ./app small_stack").err,
                     sh("ulimit -u 200; exec ./app small_stack").err);
}

Test(undisturbed, a_library_may_have_variables_with_our_hooks_names)
{
    write_file("library.c", "int wait = 3, alarm = 4;\nint sum(void) { return wait + alarm; }\n");
    write_file("app.c", "int sum(void);\nint main(void) { return sum(); }\n");
    must("gcc -shared -fPIC library.c -o library.so && gcc app.c ./library.so -o app");
    cr_assert_eq(sh("faultline run ./app").status, 7);
}

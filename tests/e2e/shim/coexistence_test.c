// The program behaves and ends as it does without the shim, and each crash gets one report.
#include "tests/support/harness.h"

#include <signal.h>
#include <string.h>

SUITE(coexistence);

static void crashes_build(void)
{
    must("cp $PROGRAMS/shim/crashes.c . && gcc -g -w -pthread crashes.c -o crashes");
}

// Runs it with and without the shim. `mark` names the culprit's line, of each of `count` reports.
static struct shimmed_run same_ending(const char *command, size_t count, const char *mark)
{
    struct outcome plain = sh("exec env %s", command);
    struct shimmed_run run = shimmed("%s", command);
    cr_assert_eq(run.outcome.status, plain.status, "%s: %d, not %d\n%s", command, run.outcome.status, plain.status,
                 run.outcome.err);
    cr_assert_str_eq(run.outcome.out, plain.out, "%s", command);
    cr_assert_eq(run.reports.count, count, "%s: %zu reports\n%s", command, run.reports.count, run.outcome.err);
    FOR_EACH (report, &run.reports)
        cr_assert_eq((*report)->culprit->line, line_of("crashes.c", mark), "%s\n%s", command, run.outcome.err);
    return run;
}

Test(coexistence, random_signal_calls_give_the_same_observations, .timeout = 600)
{
    enum { SEEDS = 1000, SEEDS_PER_COMMAND = 100 }; // under emulation, one command for all would pass for a hang
    // A shim with no reporter beside it makes the many deaths cheap.
    must("gcc -g -w -pthread $PROGRAMS/shim/sequences.c -o sequences && mkdir lib && cp $SHIM lib");
    for (int first = 1; first <= SEEDS; first += SEEDS_PER_COMMAND)
        must("set -- ./sequences %d %d; $@ >>plain && LD_PRELOAD=$PWD/lib/libfaultline.so $@ >>shimmed 2>>errors",
             first, SEEDS_PER_COMMAND);
    cr_assert_str_empty(must("diff -U 12 -F ^seed plain shimmed | head -n 60"));
    assert_says(read_file("errors"), "crashed: SIGSEGV");
    assert_says(read_file("plain"), "handler 11");
    assert_says(read_file("plain"), "seed 1000\n");
}

Test(coexistence, no_system_call_comes_between_the_kernel_and_a_handler)
{
    if (sh("strace -o /dev/null true").status == 1)
        machine_lacks("ptrace");
    must("gcc -g -w -pthread $PROGRAMS/shim/sequences.c -o sequences && mkdir lib && cp $SHIM lib && "
         "strace -ff -o trace -E LD_PRELOAD=$PWD/lib/libfaultline.so ./sequences 1 120 >/dev/null 2>&1");
    // Each call that comes just before a handler's first, or just after its last.
    const char *neighbours =
        must("awk '/enter at once/ { print last } last ~ /\"leave/ { print } { last = $0 }' trace.* | "
             "sed 's/^--- .*/delivery/; s/^write(1, \"leave.*/leave/; s/(.*//' | sort -u");
    cr_assert_str_eq(neighbours, "delivery\nleave\nrt_sigreturn\n");
}

Test(coexistence, awkward_states_get_one_report_of_the_first_fault)
{
    crashes_build();
    const char *states[] = {"main_exits",     "in_coroutine", "after_failed_exec", "handler_aborts",
                            "handler_resets", "ticking",      "racing_threads"};
    for (size_t i = 0; i < COUNT_OF(states); i++)
        same_ending(format("./crashes %s", states[i]), 1, "// FAULT");
}

Test(coexistence, each_vforked_child_and_then_its_parent_get_a_report)
{
    crashes_build();
    same_ending("./crashes vforked", 3, "// FAULT");
}

Test(coexistence, a_fault_that_the_kernel_lets_no_handler_see_ends_the_same)
{
    crashes_build();
    same_ending("./crashes ignored", 0, "");
    same_ending("./crashes in_blocked_coroutine", 0, "");
    same_ending("./crashes full_mask", 0, "");
    same_ending("./crashes handler_faults", 0, "");
}

Test(coexistence, the_core_file_has_the_same_siginfo_and_place)
{
    machine_require("cores in the current folder",
                    "ulimit -c unlimited && grep -qx core /proc/sys/kernel/core_pattern");
    crashes_build();
    const char *states[] = {"fault", "sent", "trap", "handler_aborts"};
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        const char *seen[2];
        // From glibc 2.41, a blocked SIGABRT arrives a little later inside abort() than it does under the shim.
        bool is_abort = text_equal(states[i], "handler_aborts");
        for (int has_shim = 0; has_shim < 2; has_shim++)
            seen[has_shim] =
                must("rm -f core*; ulimit -c unlimited; LD_PRELOAD=%s ./crashes %s; gdb -nx -batch -ex 'echo MARK\\n' "
                     "-ex 'p $_siginfo.si_signo' -ex 'p $_siginfo.si_code' -ex 'p $_siginfo._sifields._rt.si_sigval' "
                     "-ex '%s' crashes core* | sed -En 's/^#.* (on_fault_abort) .*/\\1/; /^#/d; /^MARK/,$p'",
                     has_shim ? "$SHIM" : "", states[i], is_abort ? "bt" : "info symbol $pc");
        assert_says(seen[0], is_abort ? "on_fault_abort" : "in section .text");
        cr_assert_str_eq(seen[0], seen[1]);
    }
}

Test(coexistence, process_1_ends_the_same)
{
    machine_require("PID namespaces", "unshare -rpf true");
    crashes_build();
    same_ending("unshare -rpf ./crashes aborts", __GLIBC_PREREQ(2, 41) ? 0 : 1, "// ABORT");
    cr_assert_eq(same_ending("unshare -rpf ./crashes trap", 1, "// TRAP").report->process.pid, 1);
    if (DIVISION_TRAPS)
        same_ending("unshare -rpf ./crashes divide", 1, "// DIVIDE");
    same_ending("unshare -rpf ./crashes racing_threads", 1, "// FAULT");
    same_ending("unshare -rpf ./crashes sent", 0, "");
}

Test(coexistence, other_threads_are_grouped_even_under_strace)
{
    crashes_build();
    if (sh("strace -o /dev/null true").status == 1)
        machine_lacks("ptrace");
    const char *tracers[] = {"", "env -u LD_PRELOAD strace -f -o trace -E LD_PRELOAD=$SHIM"};
    for (size_t i = 0; i < COUNT_OF(tracers); i++) {
        struct shimmed_run run = shimmed("%s ./crashes idle_threads 5", tracers[i]);
        cr_assert(run.outcome.status == -SIGSEGV && run.reports.count == 1, "%s", run.outcome.err);
        cr_assert_eq(run.report->threads.count, 6);
        assert_says(run.outcome.err,
                    format("5 other threads in pause < idler (crashes.c:%d)", line_of("crashes.c", "// IDLE")));
    }
}

Test(coexistence, a_rebuilt_binary_is_reported_as_it_was_loaded)
{
    crashes_build();
    write_file("other.c", "int main(void)\n{\n}\n");
    struct shimmed_run run = shimmed("./crashes after_command 'gcc -g other.c -o crashes'");
    cr_assert(run.outcome.status == -SIGSEGV && run.reports.count == 1);
    cr_assert_str_eq(run.report->culprit->function, "fault");
    cr_assert_eq(run.report->culprit->line, line_of("crashes.c", "// FAULT"));
}

Test(coexistence, jemalloc_works_in_either_order)
{
    crashes_build();
    const char *orders[] = {"$SHIM:libjemalloc.so.2", "libjemalloc.so.2:$SHIM"};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        struct shimmed_run run = shimmed("LD_PRELOAD=%s ./crashes racing_threads", orders[i]);
        cr_assert(run.outcome.status == -SIGSEGV && run.reports.count == 1, "%s", run.outcome.err);
        assert_never_says(run.outcome.err, "cannot be preloaded");
    }
}

Test(coexistence, qemu_user_gives_the_whole_report_and_the_same_ending)
{
    tool_require("qemu-user", "command -v qemu-$(uname -m)");
    crashes_build();
    const char *states[] = {"fault", "aborts"}, *marks[] = {"// FAULT", "// ABORT"};
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        struct outcome plain = sh("exec qemu-$(uname -m) ./crashes %s", states[i]);
        struct shimmed_run run = shimmed("LD_PRELOAD= qemu-$(uname -m) -E LD_PRELOAD=$SHIM ./crashes %s", states[i]);
        cr_assert(run.outcome.status == plain.status && run.report && run.report->culprit, "%s", run.outcome.err);
        cr_assert_eq(run.report->culprit->line, line_of("crashes.c", marks[i]));
        assert_says(run.outcome.err, "faultline: crashes (pid ");
    }
    // With no reporter, the bare lines name the program, and not the emulator.
    assert_says(
        sh("mkdir lib; cp $SHIM lib; qemu-$(uname -m) -E LD_PRELOAD=$PWD/lib/libfaultline.so ./crashes fault").err,
        "/crashes+0x");
}

Test(coexistence, fakeroot_works_in_either_order)
{
    tool_require("fakeroot", "command -v fakeroot");
    crashes_build();
    const char *orders[] = {"$SHIM:$LD_PRELOAD", "$LD_PRELOAD:$SHIM"};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        write_file("script", format("export LD_PRELOAD=%s FAULTLINE_REPORT_DIR=reports%zu\n"
                                    "touch f && chown 123 f && stat -c %%u f\n./crashes ticking\necho $?\n",
                                    orders[i], i));
        cr_assert_str_eq(must("fakeroot sh script"), "123\n139\n");
        cr_assert_eq(reports_in(format("reports%zu", i)).count, 1);
    }
}

static void sanitizer_builds_check(const char *compiler)
{
    write_file("app.c", "#include <pthread.h>\n#include <stdio.h>\nint *volatile nowhere;\n"
                        "static void *work(void *faults) { return faults ? (void *)(long)*nowhere : 0; }\n"
                        "int main(int count, char **words) { pthread_t t; pthread_create(&t, 0, work, words[1]);\n"
                        "pthread_join(t, 0); puts(\"done\"); }\n");
    const char *kinds[] = {"address", "undefined", "thread"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        must("%s -g -pthread -fsanitize=%s app.c -o app", compiler, kinds[i]);
        // Older runtimes cannot cope with the address randomisation of newer kernels.
        struct shimmed_run run = shimmed("setarch -R ./app");
        cr_assert(run.outcome.status == 0 && !*run.outcome.err && !run.report, "%s: %s", kinds[i], run.outcome.err);
        cr_assert_str_eq(run.outcome.out, "done\n");
        struct outcome plain = sh("exec setarch -R ./app fault");
        run = shimmed("setarch -R ./app fault");
        cr_assert_eq(run.outcome.status, plain.status, "%s: %s", kinds[i], run.outcome.err);
        assert_says(run.outcome.err, strcmp(kinds[i], "undefined") == 0 ? "runtime error" : "Sanitizer: SEGV");
    }
}

Test(coexistence, gcc_sanitizer_builds_start_and_report)
{
    sanitizer_builds_check("gcc");
}

Test(coexistence, clang_sanitizer_builds_start_and_report)
{
    sanitizer_builds_check("clang");
}

Test(coexistence, heap_history_leaves_a_c_program_s_cxx_plugin_working)
{
    write_file("plugin.cpp", "#include <new>\nextern \"C\" int work(unsigned long huge)\n{\n    delete new int;\n"
                             "    try { return !new char[huge]; } catch (std::bad_alloc &) {}\n"
                             "    return new (std::nothrow) char[huge] ? 1 : 42;\n}\n");
    write_file("host.c", "#include <dlfcn.h>\nint main(void)\n{\n"
                         "    int (*work)(unsigned long) = dlsym(dlopen(\"./plugin.so\", RTLD_NOW), \"work\");\n"
                         "    return work(1UL << 60);\n}\n");
    must("g++ -shared -fPIC plugin.cpp -o plugin.so && gcc host.c -o host");
    cr_assert_eq(shimmed("LD_PRELOAD=$SHIM:$BUILD/lib/libfaultline-heap.so ./host").outcome.status, 42);
}

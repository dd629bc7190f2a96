// What the libraries take from a healthy program, and what they ask of the system that it runs on.
#include "tests/support/harness.h"

#include <signal.h>
#include <stdlib.h>

SUITE(footprint);

#define WITH_HEAP "LD_PRELOAD=$SHIM:$BUILD/lib/libfaultline-heap.so "
#define ALL_LIBRARIES "LD_PRELOAD=$SHIM:$BUILD/lib/libfaultline-errors.so:$BUILD/lib/libfaultline-heap.so "

Test(footprint, a_thread_costs_at_most_20_kb_and_no_mapping_of_its_own)
{
    must("gcc -pthread $PROGRAMS/shim/thread_cost.c -o app");
    char *plain = (char *)must("./app"), *with = (char *)must(ALL_LIBRARIES "./app");
    double kilobytes = strtod(with, &with) - strtod(plain, &plain), mappings = strtod(with, NULL) - strtod(plain, NULL);
    cr_assert(kilobytes > 0 && kilobytes <= 20, "%g kB", kilobytes);
    cr_assert_lt(mappings, 0.05);
}

Test(footprint, heap_history_on_a_fiber_makes_no_system_call_per_block)
{
    must("cp $PROGRAMS/shim/fiber_malloc.c . && gcc -g -O1 fiber_malloc.c -o app");
    struct shimmed_run run = shimmed(WITH_HEAP "./app fiber 1 twice");
    const struct frame *loop = frames_find(&report_origin(run.report, ROLE_ALLOCATED)->frames, 100, "loop");
    cr_assert(loop && loop->line == line_of("fiber_malloc.c", "// LOOP"), "%s", run.outcome.err);
    if (sh("strace -o /dev/null true").status == 1)
        machine_lacks("ptrace");
    const char *count = "strace -o trace -E " WITH_HEAP "./app fiber %d >/dev/null && wc -l <trace";
    long few = strtol(must("%s", text_replace(test_arena(), count, "%d", "2")), NULL, 10);
    long many = strtol(must("%s", text_replace(test_arena(), count, "%d", "2000")), NULL, 10);
    // At some random addresses a first frame crosses a page, which costs a call once.
    cr_assert(few > 0 && labs(many - few) <= 3, "%ld and %ld", few, many);
}

Test(footprint, the_libraries_ask_for_no_version_of_libc)
{
    const char *needs = must("readelf -dW $BUILD/lib/*.so");
    assert_says(needs, "[libc.so.6]");
    assert_never_says(needs, "VERNEED");
}

Test(footprint, a_musl_program_runs_and_crashes_unchanged)
{
    must("musl-gcc -g $PROGRAMS/cases/unchanged/musl_child/hello.c -o hello");
    write_file("fails.c", "#include <stdio.h>\n#include <stdlib.h>\n#include <err.h>\nint main(int count) {\n"
                          "free(malloc(9)); if (count > 1) abort(); fopen(\"none\", \"r\"); err(3, \"none\"); }\n");
    must("musl-gcc -g -w fails.c -o fails");
    const char *commands[] = {"./hello", "./fails", "./fails aborts"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        struct outcome plain = sh("exec %s", commands[i]), with = shimmed(ALL_LIBRARIES "%s", commands[i]).outcome;
        cr_assert(with.status == plain.status && text_equal(with.out, plain.out) && text_equal(with.err, plain.err),
                  "%s: %s", commands[i], with.err);
    }
    assert_says(sh("faultline doctor ./hello | grep ^problem").out, "musl");
}

Test(footprint, a_musl_plugin_gets_what_musl_lacks_from_its_own_libraries)
{
    write_file("runtime.c", "int __cxa_throw(void) { return 40; }\nint _Znwm(void) { return 2; }\n");
    write_file("plugin.c", "int __cxa_throw(void), _Znwm(void);\n__attribute__((weak)) int statx();\n"
                           "int work(void) { return __cxa_throw() + _Znwm() + 100 * !statx; }\n");
    must("musl-gcc -shared -fPIC runtime.c -o runtime.so && musl-gcc -w -shared -fPIC plugin.c $PWD/runtime.so -o a.so "
         "&& "
         "musl-gcc $PROGRAMS/cases/unchanged/unloaded_operator_new/host.c -o host");
    cr_assert_str_eq(must(ALL_LIBRARIES "./host ./a.so"), must("./host ./a.so"));
}

Test(footprint, a_probe_finds_no_function_that_libc_lacks)
{
    write_file("probe.c", "#include <dlfcn.h>\n#include <stdio.h>\n__attribute__((weak)) int pidfd_spawnp();\n"
                          "int main(void) { printf(\"%d %d\", !pidfd_spawnp, !dlsym(0, \"pidfd_spawn\")); }\n");
    must("gcc probe.c -o probe");
    cr_assert_str_eq(must(ALL_LIBRARIES "./probe"), must("./probe"));
}

Test(footprint, pidfd_spawn_passes_on_the_whole_mask)
{
    write_file("spawn.c",
               "#define _GNU_SOURCE\n#include <signal.h>\n#include <spawn.h>\n#include <sys/wait.h>\n"
               "int main(void) { sigset_t all; sigfillset(&all); sigprocmask(SIG_BLOCK, &all, 0); int child;\n"
               "char *words[] = {\"grep\", \"SigBlk\", \"/proc/self/status\", 0}, *none = 0;\n"
               "pidfd_spawnp(&child, \"grep\", 0, 0, words, &none); return wait(0) < 0; }\n");
    machine_require("pidfd_spawn", "gcc -Werror spawn.c -o spawn && ./spawn");
    cr_assert_str_eq(must(ALL_LIBRARIES "./spawn"), must("./spawn"));
}

Test(footprint, a_build_with_link_time_optimisation_works)
{
    must("make -s -j2 -C $ROOT BUILD=$PWD/lto CFLAGS='-g -O2 -flto=auto -ffat-lto-objects -fstack-protector-strong "
         "%s -fno-omit-frame-pointer' CPPFLAGS=-D_FORTIFY_SOURCE=3 LDFLAGS='-flto=auto "
         "-Wl,-Bsymbolic-functions,--gc-sections' $PWD/lto/lib/libfaultline{,-errors,-heap}.so && ln -s $BUILD/bin lto",
         IS_AARCH64 ? "-mbranch-protection=standard" : "-fcf-protection");
    setenv("LTO", must("echo -n $PWD/lto/lib/libfaultline{,-errors,-heap}.so"), 1);
    must("LD_PRELOAD=$LTO /bin/true && gcc -g -w -pthread $PROGRAMS/shim/crashes.c -o crashes");
    struct outcome outcome = sh("LD_PRELOAD=$LTO exec ./crashes racing_threads");
    cr_assert_eq(outcome.status, -SIGSEGV);
    assert_says(outcome.err, "nowhere is NULL");
}

Test(footprint, plugins_of_a_c_host_keep_their_own_operators_and_runtimes)
{
    write_file("plugin.cpp", "#include <cstdlib>\n#include <stdexcept>\n#include <string>\nstatic int calls;\n"
                             "void *operator new(size_t size) { calls++; return malloc(size); }\n"
                             "extern \"C\" int work() { try { throw std::runtime_error(std::string(99, 'x')); }\n"
                             "catch (std::exception &) { return calls * 10 + std::uncaught_exceptions(); } }\n");
    must("g++ -shared -fPIC -static-libstdc++ plugin.cpp -o a.so && g++ -shared -fPIC plugin.cpp -o b.so && "
         "cp b.so c.so && gcc $PROGRAMS/cases/unchanged/unloaded_operator_new/host.c -o host");
    cr_assert_str_eq(must(ALL_LIBRARIES "./host ./a.so ./b.so ./c.so ./a.so"),
                     must("./host ./a.so ./b.so ./c.so ./a.so"));
}

Test(footprint, a_go_program_keeps_its_signals)
{
    write_file("main.go", "package main\n// static int one(void) { return 1; }\nimport \"C\"\n"
                          "func try(done chan int) { defer func() { recover(); done <- int(C.one()) }()\n"
                          "var nowhere *int; *nowhere = 1 }\n"
                          "func main() { sum, done := 0, make(chan int)\n"
                          "for i := 0; i < 2000; i++ { go try(done) }\n"
                          "for i := 0; i < 2000; i++ { sum += <-done }\nprintln(sum) }\n");
    must("HOME=$PWD go build -o app main.go");
    struct shimmed_run run = shimmed(ALL_LIBRARIES "./app");
    cr_assert(run.outcome.status == 0 && text_equal(run.outcome.err, "2000\n"), "%s", run.outcome.err);

    write_file("plugin.go",
               "package main\nimport \"C\"\n//export work\nfunc work() (result C.int) {\n"
               "defer func() { recover(); result = 7 }()\nvar nowhere *C.int; return *nowhere }\nfunc main() {}\n");
    write_file("hide.map", "{ global: work; local: *; };\n");
    write_file("host.c",
               "#include <dlfcn.h>\n#include <pthread.h>\n"
               "void *load(void *path) { return ((void *(*)(void))dlsym(dlopen(path, RTLD_NOW), \"work\"))(); }\n"
               "int main(void) { pthread_t thread; pthread_create(&thread, 0, load, \"./hidden.so\");\n"
               "pthread_join(thread, 0); return (int)(long)load(\"./hidden.so\"); }\n");
    must("HOME=$PWD go build -buildmode=c-archive -o plugin.a plugin.go && gcc -pthread host.c -o host && "
         "gcc -shared -Wl,--whole-archive plugin.a -Wl,--no-whole-archive,--version-script=hide.map -o hidden.so");
    run = shimmed(ALL_LIBRARIES "./host");
    cr_assert_eq(run.outcome.status, 7, "%s", run.outcome.err);
}

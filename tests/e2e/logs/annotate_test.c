// Each dialect, on logs that the real tools write.
#include "tests/e2e/logs/annotated.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

SUITE(annotate);

#define GDB "gdb -nx -batch -iex 'set debuginfod enabled off' "

// The sources are not in the working folder, as for a real project.
static void build(const char *compiler)
{
    must("mkdir -p src && cp $PROGRAMS/logs/bugs.c src && %s -g src/bugs.c -o app", compiler);
}

static void assert_at(const struct frame *frame, const char *mark)
{
    cr_assert(frame && text_ends(frame->file, "/src/bugs.c") &&
                  frame->line == line_of("src/bugs.c", format("mark: %s", mark)),
              "not at %s:\n%s", mark, read_file("out"));
}

static void assert_origin_at(const struct report *report, enum role role, const char *mark)
{
    cr_assert_not_null(report_origin(report, role), "%s", read_file("out"));
    assert_at(report_origin(report, role)->culprit, mark);
}

static void assert_as_live(const struct report *report, const char *bug, bool has_same_fingerprint)
{
    const struct report *live = shimmed("./app %s", bug).report;
    cr_assert(live && report->culprit && report->culprit->line == live->culprit->line &&
                  text_equal(report->culprit->file, live->culprit->file),
              "%s", read_file("out"));
    if (has_same_fingerprint)
        cr_assert_str_eq(live->fingerprint, report->fingerprint, "%s", read_file("out"));
}

static const char *const compilers[] = {"gcc", "clang"};

Test(annotate, address_sanitizer_with_origins_symbolized_or_not)
{
    const char *fingerprint = NULL;
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        build(format("%s -fsanitize=address", compilers[i]));
        for (int symbolize = 0; symbolize < 2; symbolize++) {
            sh("ASAN_OPTIONS=symbolize=%d:color=always ./app freed 2>log", symbolize);
            struct report *report = only_report("");
            assert_at(report->culprit, "read");
            assert_origin_at(report, ROLE_FREED, "free");
            assert_origin_at(report, ROLE_ALLOCATED, "allocate");
            assert_as_live(report, "freed", true);
            cr_assert_str_eq(report->fingerprint, fingerprint ? fingerprint : report->fingerprint);
            fingerprint = report->fingerprint;
            sh("ASAN_OPTIONS=symbolize=%d ./app twice 2>log", symbolize);
            assert_at(only_report("")->culprit, "free");
            sh("ASAN_OPTIONS=symbolize=%d ./app leak 2>log", symbolize);
            assert_at(only_report("")->culprit, "allocate");
        }
    }
}

Test(annotate, thread_sanitizer_symbolized_or_not)
{
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        build(format("%s -fsanitize=thread", compilers[i]));
        for (int symbolize = 0; symbolize < 2; symbolize++) {
            sh("TSAN_OPTIONS=symbolize=%d ./app race 2>log", symbolize);
            struct report *report = only_report("");
            assert_at(report->culprit, "race");
            assert_origin_at(report, ROLE_THREAD_CREATED, "spawn");
            cr_assert_eq(report->threads.count, 2);
            assert_as_live(report, "race", true);
        }
    }
}

Test(annotate, undefined_behavior_sanitizer_with_a_stack_or_without)
{
    const char *options[] = {"", "print_stacktrace=1", "print_stacktrace=1:symbolize=0"};
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        build(format("%s -fsanitize=undefined", compilers[i]));
        for (size_t j = 0; j < COUNT_OF(options); j++) {
            must("UBSAN_OPTIONS=%s ./app overflow 2>log", options[j]);
            struct report *report = only_report(j ? "" : "--binary app");
            assert_at(report->culprit, "overflow");
            assert_as_live(report, "overflow", true);
        }
    }
}

Test(annotate, backtrace_symbols_also_from_a_signal_handler)
{
    const char *builds[] = {"gcc", "gcc -no-pie", "gcc -rdynamic", "clang -O2 -fuse-ld=lld"};
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        build(builds[i]);
        must("./app print 2>log");
        assert_at(only_report("")->culprit, "print");
        sh("./app handler 2>log");
        assert_as_live(only_report(""), "null", false);
        // As if from a machine with another libc.
        must("sed -i 's,^/[^(]*/libc.so,/elsewhere/libc.so,' log");
        assert_at(only_report("")->culprit, "read");
    }
}

Test(annotate, gdb_on_a_live_process_and_on_a_core)
{
    build("gcc");
    must(GDB "-ex run -ex bt -ex 'gcore dump' --args ./app abort >log");
    assert_as_live(only_report("--binary app"), "abort", true);
    must(GDB "-ex 'bt full' app dump >log");
    assert_as_live(only_report(""), "abort", true);
    must(GDB "-ex run -ex bt --args ./app twice >log");
    assert_as_live(only_report("--binary app"), "twice", true);
    must(GDB "-ex 'set width 50' -ex run -ex bt --args ./app sort >log");
    assert_as_live(only_report("--binary app"), "sort", false);
}

Test(annotate, gdb_listing_all_threads_blames_the_one_with_the_signal)
{
    write_file("app.c", "#include <pthread.h>\n#include <unistd.h>\nint *volatile nowhere;\n"
                        "void *idle(void *p) { pause(); return p; }\nint main(void) {\n    pthread_t thread;\n"
                        "    pthread_create(&thread, 0, idle, 0);\n    usleep(20000);\n    return *nowhere;\n}\n");
    must("gcc -g app.c -o app && " GDB "-ex run -ex 'thread apply all bt' ./app >log");
    struct report *report = only_report("");
    assert_as_live(report, "", false);
    cr_assert_eq(report->threads.count, 2);
    must(GDB "-ex run -ex bt -ex 'thread apply all bt' ./app >log");
    assert_as_live(only_report(""), "", false);
    must(GDB "-ex run -ex bt -ex 'thread apply all info registers pc' -ex 'bt full' ./app >log");
    assert_as_live(only_report(""), "", false);
    must(GDB "-ex run -ex 'thread 2' -ex bt ./app >log");
    cr_assert_eq(annotated("").count, 0, "%s", read_file("out"));
    must(GDB "-ex run -ex 'break main' -ex run -ex bt ./app >log");
    cr_assert_null(only_report("")->signal, "%s", read_file("out"));
}

Test(annotate, names_in_cpp)
{
    must("cp $PROGRAMS/logs/shelf.cpp . && g++ -g shelf.cpp -o app && " GDB "-ex run -ex bt ./app >log");
    assert_as_live(only_report(""), "", false);
    assert_says(read_file("out"), "in Shelf<unsigned long>::operator(): ");
    sh("g++ -g -fsanitize=address shelf.cpp -o app && ./app 2>log");
    assert_as_live(only_report(""), "", true);
    assert_says(read_file("out"), "frames in the C++ library");
}

Test(annotate, valgrind_errors_and_signals)
{
    build("gcc");
    must("valgrind --time-stamp=yes --log-file=log ./app freed");
    struct report *report = only_report("");
    assert_at(report->culprit, "read");
    assert_origin_at(report, ROLE_FREED, "free");
    assert_origin_at(report, ROLE_ALLOCATED, "allocate");
    sh("valgrind --undef-value-errors=no --log-file=log ./app divide");
    assert_as_live(only_report(""), "divide", true);
    sh("valgrind --log-file=log ./app abort");
    assert_as_live(only_report(""), "abort", true);
}

Test(annotate, the_kernels_line_in_both_forms)
{
    const char *builds[] = {"gcc", "gcc -no-pie", "clang -fuse-ld=lld"};
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        build(builds[i]);
        // The kernel prints the instruction and its mapping, which gdb knows too.
        char *rest = (char *)must(GDB "-ex run -ex 'p/x $pc' -ex 'pi print(open(\"/proc/%%d/maps\" %% "
                                      "gdb.selected_inferior().pid).read())' ./app | "
                                      "awk '/^\\$1/ { print $3 } /r-xp.*app$/ { print $1, $3 }' | tr - ' '");
        uint64_t ip = strtoull(rest, &rest, 16), start = strtoull(rest, &rest, 16);
        uint64_t size = strtoull(rest, &rest, 16) - start;
        const char *forms[] = {"", format("%" PRIx64 ",", ip - start + (uint64_t)strtoull(rest, NULL, 16))};
        for (size_t j = 0; j < COUNT_OF(forms); j++) {
            write_file("log", format("[ 12.5] app[71]: segfault at 4 ip %016" PRIx64 " sp 00007ffec4f6ec00 error 4 in "
                                     "app[%s%" PRIx64 "+%" PRIx64 "] likely on CPU 0 (core 0, socket 0)\n",
                                     ip, forms[j], start, size));
            assert_as_live(only_report(""), "null", true);
        }
    }
}

static void bare_lines_write(void)
{
    build("gcc");
    must("mkdir -p alone/lib && cp $SHIM alone/lib");
    sh("LD_PRELOAD=$PWD/alone/lib/libfaultline.so exec ./app 2>log");
}

Test(annotate, the_shims_bare_lines)
{
    bare_lines_write();
    assert_as_live(only_report(""), "null", true);
}

Test(annotate, a_signal_is_explained_no_further_than_the_log_allows)
{
    static const char *const cases[][2] = {
        {"traps: app[7] trap invalid opcode ip:401 sp:7ff0 error:0", "the processor refused an instruction"},
        {"traps: app[7] trap divide error ip:401 sp:7ff0 error:0", "a division or other arithmetic failed"},
        {"app[7]: segfault at 7ff8 ip 401 sp 8000 error 6", "stack overflow"},
        {"app[7]: segfault at 0 ip 0 sp 7ff0 error 14 in app[400000+1000]", "null function pointer call"},
        {"==7== Process terminating with default action of signal 15 (SIGTERM)\n==7==    at 0x1: f (a.c:1)\n==7== ",
         "SIGTERM ended the program"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("log", format("%s\n", cases[i][0]));
        assert_says(must("faultline annotate log"), cases[i][1]);
    }
}

Test(annotate, another_build_is_never_used)
{
    bare_lines_write();
    must("mkdir kept && mv app kept/old && gcc -g -O1 src/bugs.c -o app");
    cr_assert_null(only_report("--binary app")->culprit->file);
    assert_says(read_file("out"), "is not the build that ran");
    assert_at(only_report("--binary kept/old")->culprit, "read");
    assert_at(only_report("--debug-dir kept")->culprit, "read");

    sh("cp kept/old app && ./app print 2>log; gcc -g -O1 src/bugs.c -o app");
    cr_assert_null(only_report("")->culprit->file);
    assert_says(read_file("out"), "is another build");
}

Test(annotate, prefixes_colour_crlf_and_other_output_change_nothing)
{
    const char *writers[] = {"./asan freed",
                             "ASAN_OPTIONS=symbolize=0 ./asan freed",
                             "./tsan race",
                             "./ubsan overflow",
                             "./app handler",
                             "valgrind ./app freed",
                             (GDB "-ex run -ex bt --args ./app abort")};
    const char *edits[] = {"s/^/2031-01-05T10:00:01.1234567Z /",
                           "s/^/#12 0.345 /",
                           "s/^/web_1  | /",
                           "s/^/7: /",
                           "s/^/Jan  5 10:00:01 host app[71]: /",
                           "s/.*/\\x1b[1;31m&\\x1b[0m/",
                           "s/$/\\r/",
                           "s/$/\\nworker #3 took job (7) at 10:00/"};
    build("gcc");
    must("for s in address:a thread:t undefined:ub; do gcc -g -fsanitize=${s%%:*} src/bugs.c -o ${s#*:}san; done");
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        sh("UBSAN_OPTIONS=print_stacktrace=1 %s >plain 2>&1; cp plain log", writers[i]);
        const struct report *wanted = only_report("");
        for (size_t j = 0; j < COUNT_OF(edits); j++) {
            must("sed '%s' plain >log", edits[j]);
            const struct report *report = only_report("");
            cr_assert(text_equal(report->fingerprint, wanted->fingerprint) &&
                          report_frames(report)->count == report_frames(wanted)->count &&
                          report->origins.count == wanted->origins.count,
                      "%s", read_file("out"));
        }
    }
}

Test(annotate, a_cut_trace_gives_what_it_has_and_says_so)
{
    build("gcc -fsanitize=address");
    sh("./app freed 2>plain; sed '/#1 /q' plain | head -c -2 >log");
    struct report *report = only_report("");
    assert_at(report->culprit, "read");
    cr_assert_eq(report_frames(report)->count, 1, "the frame that lost a digit must go");
    assert_says(read_file("out"), "breaks off");
    must("(sed '/#1 /q' plain; cat plain) >log");
    cr_assert_eq(annotated("").count, 2);
}

Test(annotate, ordinary_logs_get_no_report)
{
    write_file("log", "#0 building with \"default\" instance (docker driver)\n#0  first item (of two)\n"
                      "main_test.go:12: runtime error: index out of range [3]\npanic: runtime error: nil map\n"
                      "mapped /dev/mem [0x7f0000001000]\nregister r1 [0x1000]\nassert(x)[0x10]\n"
                      "==12== Invalid option\n===== 3 passed =====\nERROR: AddressSanitizer: is not installed\n"
                      "Program received signal SIGINT, Interrupt.\ntraps: 4 set, no segfault at all\n");
    must("cat $ROOT/core/*/*.c >>log");
    cr_assert_eq(annotated("").count, 0, "%s", sh("diff log out").out);
    must("cmp log out");
}

Test(annotate, a_wrong_call_gets_one_line_and_harms_no_log)
{
    write_file("log", "text\n");
    const char *calls[] = {"missing", ".", "--binary log log", "--output log log", "log >>log", "log >/dev/full"};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        struct outcome outcome = sh("faultline annotate %s", calls[i]);
        cr_assert(outcome.status == 2 && strchr(outcome.err, '\n') && !strchr(outcome.err, '\n')[1], "%s", calls[i]);
    }
    cr_assert_str_eq(read_file("log"), "text\n");
}

Test(annotate, a_sanitizers_frame_may_have_a_line_and_no_function)
{
    write_file("log", "==7==ERROR: AddressSanitizer: SEGV on unknown address 0x000000000000 (pc 0x7fb002f3c3b9 T0)\n"
                      "    #0 0x7fb002f3c3b9  string/../sysdeps/x86_64/multiarch/strlen-avx2.S:74\n"
                      "    #1 0x4c8212 in main /src/bugs.c:82:23\n\n==7==ABORTING\n");
    const struct report *report = only_report("");
    cr_assert_null(report_frames(report)->items[0].function);
    cr_assert_str_eq(report->culprit->function, "main");
}

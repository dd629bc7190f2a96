// The traces that libraries, servers and other languages print. The logs in programs/logs/captured are from the real
// tools too, in versions that Debian lacks or that need a running system.
#include "tests/e2e/logs/annotated.h"

#include <inttypes.h>
#include <string.h>

SUITE(annotate_runtimes);

// Each is a job of one rank, with no launcher and no socket.
#define ALONE "export OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_btl=self OMPI_MCA_pml=ob1; "

static void build(const char *command)
{
    must("cp $PROGRAMS/logs/*.* . && %s", command);
}

static void captured(const char *name)
{
    must("cp $PROGRAMS/logs/captured/%s.log log", name);
}

static void assert_at(const struct frame *frame, const char *file, const char *mark)
{
    cr_assert(frame && text_ends(frame->file, file) && frame->line == line_of(file, format("mark: %s", mark)),
              "not at %s:\n%s", mark, read_file("out"));
}

static void assert_is(const struct report *report, enum kind kind, const char *function)
{
    cr_assert(report->kind == kind && report->culprit && text_equal(report->culprit->function, function), "%s",
              read_file("out"));
}

// Whatever a runner or a log collector does to its lines, a trace gives the same report.
static void assert_edits_change_nothing(const char *options)
{
    const char *edits[] = {
        "s/^/2031-01-05T10:00:01.1234567Z /", "s/^/web_1  | /", "s/^/7: /", "s/^/Jan  5 10:00:01 host app[71]: /",
        "s/.*/\\x1b[1;31m&\\x1b[0m/",         "s/$/\\r/"};
    const struct report *wanted = only_report(options);
    must("cp log plain");
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        must("sed '%s' plain >log", edits[i]);
        const struct report *report = only_report(options);
        cr_assert(text_equal(report->fingerprint, wanted->fingerprint) &&
                      text_equal(report->summary, wanted->summary) &&
                      report_frames(report)->count == report_frames(wanted)->count,
                  "%s", read_file("out"));
    }
    must("cp plain log");
}

Test(annotate_runtimes, glog_gives_lines_once_the_program_is_named)
{
    const char *builds[] = {"g++ -g", "g++ -g -no-pie"};
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        build(format("%s logging.cpp -o app -lglog", builds[i]));
        sh("./app null 2>log");
        assert_is(only_report(""), KIND_NULL_DEREFERENCE, "shop::order_total");
        assert_says(read_file("out"), "point at it with --binary");
        const struct report *report = only_report("--binary app");
        assert_at(report->culprit, "logging.cpp", "read");
        cr_assert_str_eq(report->fingerprint, shimmed("./app null").report->fingerprint);
        sh("./app abort 2>log");
        assert_at(only_report("--binary app")->culprit, "logging.cpp", "abort");
        sh("./app check 2>log");
        assert_is(report = only_report(""), KIND_ASSERTION, "shop::order_check");
        assert_at(report->culprit, "logging.cpp", "check");
        assert_says(report->summary, "count == 3 (2 vs. 3)");
    }
    assert_edits_change_nothing("");
    sh("./app null 2>log; g++ -g -O1 logging.cpp -o other -lglog");
    cr_assert_null(only_report("--binary other")->culprit->file, "%s", read_file("out"));
    must("sed -i 's/(@0x4)/(@0x1b33)/' log");
    assert_says(only_report("")->summary, "or process 6963 sent the signal");
    captured("glog-0.7-signal");
    assert_is(only_report(""), KIND_NULL_DEREFERENCE, "shop::order_total");
    captured("glog-0.7-check");
    assert_is(only_report(""), KIND_ASSERTION, "shop::order_check");
    assert_says(read_file("out"), "\nlogging.cpp:33: ");
}

Test(annotate_runtimes, abseil)
{
    build("g++ -g -DABSEIL logging.cpp -o app -labsl_failure_signal_handler -labsl_symbolize");
    sh("./app null 2>log");
    assert_at(only_report("--binary app")->culprit, "logging.cpp", "read");
    assert_edits_change_nothing("--binary app");
    must("cat plain plain >log");
    cr_assert_eq(annotated("").count, 2, "%s", read_file("out"));
    must("grep -hv '^    @' plain plain >log"); // as where it cannot unwind
    cr_assert_eq(annotated("").count, 2, "%s", read_file("out"));
}

Test(annotate_runtimes, rust_with_each_kind_of_backtrace)
{
    build("rustc -g panics.rs -o app && rustc -O panics.rs -o release");
    const char *runs[] = {"RUST_BACKTRACE=0 ./app", "RUST_BACKTRACE=1 ./app", "RUST_BACKTRACE=full ./app",
                          "RUST_BACKTRACE=1 ./release"};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        sh("%s index 2>log", runs[i]);
        const struct report *report = only_report("");
        assert_at(report->culprit, "panics.rs", "index");
        cr_assert_str_eq(report->summary, "index out of bounds: the len is 2 but the index is 5");
        sh("%s thread 2>log", runs[i]);
        assert_at(only_report("")->culprit, "panics.rs", "unwrap");
    }
    sh("for run in 1 2; do RUST_BACKTRACE=0 ./app equal 2>&1 | grep -v ^note; done >log");
    struct reports reports = annotated("");
    cr_assert_eq(reports.count, 2);
    FOR_EACH (report, &reports)
        assert_says((*report)->message, "right: ");
    sh("./app quote 2>log");
    assert_at(only_report("")->culprit, "panics.rs", "quote");
    sh("RUST_BACKTRACE=1 ./app equal 2>log");
    assert_edits_change_nothing("");
    captured("rust-1.63");
    assert_at(only_report("")->culprit, "panics.rs", "equal");
    assert_says(read_file("out"), "right: `3`");
    captured("rust-1.95-full");
    assert_is(only_report(""), KIND_ERROR, "panics::price_of");
}

Test(annotate_runtimes, go)
{
    static const struct {
        const char *bug, *mark;
        enum kind kind;
    } cases[] = {{"null", "read", KIND_NULL_DEREFERENCE},         {"sort", "index", KIND_UNCAUGHT_EXCEPTION},
                 {"library", "library", KIND_UNCAUGHT_EXCEPTION}, {"deadlock", "wait", KIND_ABORT},
                 {"again", "first", KIND_UNCAUGHT_EXCEPTION},     {"twice", "second", KIND_NULL_DEREFERENCE},
                 {"nested", "read", KIND_NULL_DEREFERENCE},       {"thread", "read", KIND_NULL_DEREFERENCE}};
    build("GOCACHE=$PWD/cache go build -o app panics.go");
    const struct report *report = NULL;
    for (size_t i = 0; i < COUNT_OF(cases) * 2; i++) {
        sh("GOTRACEBACK=%s ./app %s 2>log", i % 2 ? "system" : "single", cases[i / 2].bug);
        report = only_report("");
        assert_at(report->culprit, "panics.go", cases[i / 2].mark);
        cr_assert_eq(report->kind, cases[i / 2].kind, "%s", read_file("out"));
    }
    assert_is(report, KIND_NULL_DEREFERENCE, "main.(*order).sum");
    cr_assert_eq(report->culprit_index, 0);
    assert_at(report_origin(report, ROLE_THREAD_CREATED)->culprit, "panics.go", "spawn");
    assert_edits_change_nothing("");
    must("./app recovered 2>log; ./app logged 2>>log");
    cr_assert_eq(annotated("").count, 0, "%s", read_file("out"));
    sh("GOCACHE=$PWD/cache go test -vet=off -parallel 2 -timeout 500ms slow_test.go >log");
    assert_at(only_report("")->culprit, "slow_test.go", "sleep");
    assert_says(read_file("out"), "2 tests were running");
    sh("./app deep 2>log");
    assert_at(only_report("")->culprit, "panics.go", "deep");
    assert_says(read_file("out"), "this stack may be deeper");
}

Test(annotate_runtimes, the_jvms_banner_and_its_file)
{
    build("mkdir lib && gcc -g -shared -fPIC plugin.c -o lib/libplugin.so");
    sh("java -XX:-CreateCoredumpOnCrash -XX:TieredStopAtLevel=1 Host.java $PWD/lib/libplugin.so >log");
    assert_is(only_report(""), KIND_BAD_ADDRESS, "order_total");
    must("sed -i 's/, pid=/ (sent by kill), pid=/' log");
    cr_assert_eq(only_report("")->kind, KIND_KILLED);
    must("cp hs_err_pid*.log log");
    const struct report *report = only_report("");
    assert_is(report, KIND_NULL_DEREFERENCE, "order_total");
    assert_at(report->culprit, "plugin.c", "read");
    assert_at(report->culprit_index == 0 ? &report_frames(report)->items[1] : NULL, "plugin.c", "java");
    cr_assert(frames_find(report_frames(report), 4, "Host.main")->user);
    assert_edits_change_nothing("");
    must("sed s/order_total/renamed/ plugin.c | gcc -g -shared -fPIC -x c - -o lib/libplugin.so");
    cr_assert_null(only_report("")->culprit->file, "%s", read_file("out"));
}

Test(annotate_runtimes, lldb)
{
    build("gcc -g bugs.c -o app");
    sh(LLDB "-o run -k 'bt all' -k quit -- ./app null >log");
    cr_assert_str_eq(only_report("")->fingerprint, shimmed("./app null").report->fingerprint, "%s", read_file("out"));
    assert_edits_change_nothing("");
    sh(LLDB "-o run -k bt -k quit -- ./app twice >log");
    assert_is(only_report(""), KIND_HEAP_CORRUPTION, "order_drop");
    must(LLDB "-o 'b order_create' -o run -o next -o kill -- ./app leak >log");
    cr_assert_eq(annotated("").count, 0, "a breakpoint is no trace");
}

Test(annotate_runtimes, gfortran)
{
    static const char *const cases[][3] = {{"app open", "open", "Cannot open file"},
                                           {"app abort", "abort", "abort was called"},
                                           {"checked bounds", "write", "above upper bound of 2"},
                                           {"bare open", "open", "Cannot open file"},
                                           {"app null", "write", "an access to memory failed"}};
    build("gfortran -g solver.f90 -o app && gfortran -g -fcheck=all solver.f90 -o checked && gfortran solver.f90 -o "
          "bare");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sh("./%s 2>log", cases[i][0]);
        const struct report *report = only_report("");
        assert_at(report->culprit, "solver.f90", cases[i][1]);
        assert_says(report->summary, cases[i][2]);
    }
    assert_edits_change_nothing("");
    must("paste -d '\\n' plain plain >log");
    cr_assert_eq(annotated("").count, 0, "two traces whose lines alternate cannot be told apart");
    must("printf 'error stop\\nend\\n' >stop.f90 && gfortran -g stop.f90 -o stop");
    sh("GFORTRAN_ERROR_BACKTRACE=0 ./app open 2>log; ./stop 2>>log");
    assert_at(report_frames(only_report(""))->items, "solver.f90", "open");
    sh("./app open 2>&1 | sed -E 's/At line [0-9]+/At line 1/' >log");
    assert_at(only_report("")->culprit, "solver.f90", "open");
    sh("./bare null 2>log");
    cr_assert_eq(annotated("").count, 0, "it names nothing");
}

Test(annotate_runtimes, pytorch_alone_and_under_a_python_traceback)
{
    captured("torch-uncaught");
    assert_says(only_report("")->summary, "expected a matrix");
    assert_edits_change_nothing("");
    captured("torch-python");
    const struct report *report = only_report("");
    assert_is(report, KIND_ERROR, "fit");
    cr_assert_not_null(frames_find(report_frames(report), (size_t)report->culprit_index, "at::native::matmul"));
    assert_edits_change_nothing("");
}

Test(annotate_runtimes, pytorch_from_its_own_library)
{
    machine_require("PyTorch's libc10.so, in the folder TORCH_LIB", "test -e \"$TORCH_LIB/libc10.so\"");
    build("g++ -g -rdynamic tensors.cpp -o app -L$TORCH_LIB -Wl,-rpath,$TORCH_LIB -lc10");
    sh("./app 2>log");
    const struct report *report = only_report("");
    assert_at(report->culprit, "tensors.cpp", "check");
    assert_at(&report_frames(report)->items[report->culprit_index + 1], "tensors.cpp", "call");
}

Test(annotate_runtimes, redis_names_its_server_and_its_signal)
{
    build("gcc -g -shared -fPIC plugin.c -o plugin.so && ln -s $(command -v redis-check-rdb) redis-server");
    const struct shimmed_run live =
        shimmed("./redis-server --port 0 --unixsocket socket --requirepass hunter2 --loadmodule $PWD/plugin.so");
    cr_assert_not_null(live.report, "status %d: %s%s", live.outcome.status, live.outcome.err, live.outcome.out);
    write_file("log", live.outcome.out);
    const struct report *report = only_report("");
    assert_at(report->culprit, "plugin.c", "read");
    cr_assert_str_eq(report->fingerprint, live.report->fingerprint);
    assert_says(read_file("out"),
                format("faultline: redis-server (pid %d) crashed: null pointer access (SIGSEGV at 0x4)",
                       live.report->process.pid));
    assert_says(live.outcome.err, "faultline: redis-server (pid");
    assert_never_says(must("cat reports/*.json"), "hunter2");
    assert_edits_change_nothing("");
    captured("redis-8");
    cr_assert(only_report("")->kind == KIND_NULL_DEREFERENCE &&
              text_ends(only_report("")->culprit->module, "/libplugin.so"));
    captured("valkey-panic");
    assert_is(report = only_report(""), KIND_ABORT, "debugCommand");
    cr_assert_gt(report->threads.count, 1);
}

Test(annotate_runtimes, systemds_stacks_keep_crashes_apart)
{
    captured("journal");
    struct reports reports = annotated("");
    cr_assert_eq(reports.count, 3);
    assert_says(must("faultline triage found || true"), "3 crashes, 3 causes");
    assert_says(read_file("out"), "in order_total: it dumped core here");
    assert_says(read_file("out"), "in main: abort was called");
    captured("coredumpctl");
    assert_is(only_report(""), KIND_BAD_ADDRESS, "count");
    assert_says(read_file("out"), "faultline: app (pid 11618) crashed: invalid access (SIGSEGV)");
    assert_edits_change_nothing("");
}

// systemd counts from where a module starts, which is not 0 in a program that is not position-independent.
Test(annotate_runtimes, systemds_offsets_give_lines)
{
    const char *builds[] = {"gcc -g", "gcc -g -no-pie"};
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        build(format("%s bugs.c -o app", builds[i]));
        const struct report *live = shimmed("./app libc").report;
        const char *log = "Process 7 (app) of user 0 dumped core.\n\nStack trace of thread 7:\n";
        FOR_EACH (frame, report_frames(live))
            log = format("%s#%-2d 0x%016" PRIx64 " n/a (%s + 0x%" PRIx64 ")\n", log,
                         (int)(frame - report_frames(live)->items), frame->address, strrchr(frame->module, '/') + 1,
                         frame->address - report_module_of(live, frame)->start);
        write_file("log", log);
        assert_at(only_report("")->culprit, "bugs.c", "strlen");
    }
}

Test(annotate_runtimes, mpi_ranks_are_told_apart)
{
    build("gcc -g -DRANKS plugin.c -o app -l:libmpi.so.40");
    sh(ALONE "export UCX_ERROR_SIGNALS=; ./app 2>one; ./app x 2>other; paste -d '\\n' one other >log");
    cr_assert_eq(annotated("").count, 2, "%s", read_file("out"));
    assert_says(read_file("out"),
                format("plugin.c:%d:19: in order_total: access at 0x4", line_of("plugin.c", "mark: read")));
    assert_says(read_file("out"), format("plugin.c:%d:17: in name_length", line_of("plugin.c", "mark: strlen")));
    must("sed '/\\[ 1\\]/d' one >log");
    cr_assert_eq(annotated("").count, 0, "its innermost frame is lost");
    captured("mpi-shredded");
    cr_assert_eq(annotated("").count, 0, "%s", read_file("out"));
    captured("mpi-tagged");
    cr_assert_eq(annotated("").count, 4, "%s", read_file("out"));
    assert_never_says(read_file("out"), "printed its stack");
    captured("mpi-broken-line");
    struct reports reports = annotated("");
    cr_assert_eq(reports.count, 2);
    FOR_EACH (report, &reports)
        cr_assert(report_frames(*report)->count >= 5 && text_equal((*report)->host, "node1"), "%s", read_file("out"));
}

Test(annotate_runtimes, ucx_s_ranks_are_told_apart_without_a_prefix)
{
    tool_require("UCX", "gcc -print-file-name=libucs.so.0 | grep -q /");
    build("gcc -g -DRANKS plugin.c -o app -Wl,--no-as-needed -l:libucs.so.0 -l:libmpi.so.40");
    sh(ALONE "./app 2>one; ./app x 2>other; ./app 2>third; for f in one other third; do sed -i '/^=======/q' $f; done; "
             "cp one log");
    assert_at(only_report("")->culprit, "plugin.c", "read");
    assert_says(read_file("out"), "access at 0x4");
    assert_edits_change_nothing("");
    for (uint64_t round = 1; round <= 20; round++) {
        uint64_t seed = round;
        const char *rests[] = {read_file("one"), read_file("other"), read_file("third")};
        struct buffer log = buffer_in(test_arena());
        while (*rests[0] || *rests[1] || *rests[2]) {
            const char **rest = &rests[random_below(&seed, COUNT_OF(rests))], *end = strchr(*rest, '\n');
            buffer_add_bytes(&log, *rest, end ? (size_t)(end + 1 - *rest) : 0);
            *rest = end ? end + 1 : *rest;
        }
        write_file("log", log.text);
        struct reports reports = annotated("");
        size_t reads = 0;
        cr_assert_eq(reports.count, 3, "%s", read_file("out"));
        FOR_EACH (report, &reports) {
            bool is_read = text_equal((*report)->culprit->function, "order_total");
            assert_at((*report)->culprit, "plugin.c", is_read ? "read" : "strlen");
            cr_assert(!(*report)->signal->address || text_equal((*report)->signal->address, is_read ? "0x4" : "0x0"));
            reads += is_read;
        }
        cr_assert_eq(reads, 2, "%s", read_file("out"));
    }
    must("sed '0,/app(/{/app(/d}' one >log");
    cr_assert_eq(annotated("").count, 0, "its innermost frame is lost");
}

Test(annotate_runtimes, any_trace_is_told_apart_by_its_launchers_prefix)
{
    const char *prefixes[] = {"%d: ", "[%d] ", "[1,%d]<stderr>:", "[rank%d]: "};
    const char *pairs[][2] = {
        {"./asan freed", "./asan twice"}, {"./app handler", "./app print"}, {"./solver open", "./solver null"}};
    build("gcc -g bugs.c -o app && gcc -g -fsanitize=address bugs.c -o asan && gfortran -g solver.f90 -o solver");
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        sh("%s 2>0; %s 2>1; cat 0 1 >log", pairs[i][0], pairs[i][1]);
        cr_assert_eq(annotated("").count, 2);
        const char *wanted = must("ls found | cut -c1-16");
        for (size_t j = 0; j < COUNT_OF(prefixes); j++) {
            must("for rank in 0 1; do sed \"s/^/$(printf '%s' $rank)/\" $rank >$rank.tagged; done; paste -d '\\n' "
                 "?.tagged | grep . >log",
                 prefixes[j]);
            annotated("");
            cr_assert_str_eq(must("ls found | cut -c1-16"), wanted, "%s", read_file("out"));
        }
    }
    sh("./app print 2>&1 | awk '{ print NR - 1 \": \" $0 }' >log");
    assert_at(only_report("")->culprit, "bugs.c", "print");
    cr_assert_gt(report_frames(only_report(""))->count, 3, "those numbers are the frames'");
    sh("./app handler 2>0; ./app print 2>1; paste -d '\\n' 0 1 >log");
    cr_assert_eq(annotated("").count, 0, "%s", read_file("out"));
}

// Each process writes a few lines at a time, as they do into one pipe.
static void logs_shuffle(uint64_t seed)
{
    struct strings lines[] = {strings_split(test_arena(), read_file("0"), '\n'),
                              strings_split(test_arena(), read_file("1"), '\n')};
    struct buffer log = buffer_in(test_arena());
    for (size_t written[2] = {0}; written[0] < lines[0].count || written[1] < lines[1].count;) {
        size_t writer = random_below(&seed, 2);
        for (size_t burst = 2 + random_below(&seed, 4); burst && written[writer] < lines[writer].count; burst--)
            buffer_printf(&log, "%s\n", lines[writer].items[written[writer]++]);
    }
    write_file("log", log.text);
}

static bool says_the_same(const struct report *mixed, const struct report *alone)
{
    return !mixed->culprit || (mixed->culprit->line == alone->culprit->line && mixed->kind == alone->kind &&
                               (!mixed->message || text_equal(mixed->message, alone->message)));
}

static void assert_mixing_misleads_nobody(const char *first, const char *second)
{
    sh("%s 2>&1 | grep . >0; %s 2>&1 | grep . >1; cat 0 1 >log", first, second);
    cr_assert_eq(annotated("--binary app").count, 2, "%s", read_file("out"));
    const struct report *alone[2];
    for (int i = 0; i < 2; i++) {
        must("cp %d log", i);
        alone[i] = only_report("--binary app");
    }
    for (uint64_t seed = 1; seed <= (uint64_t)variable_number("MIXINGS", 25); seed++) {
        logs_shuffle(seed);
        struct reports reports = annotated("--binary app");
        FOR_EACH (report, &reports)
            cr_expect(says_the_same(*report, alone[0]) || says_the_same(*report, alone[1]), "%s", read_file("out"));
    }
}

Test(annotate_runtimes, two_processes_without_prefixes_never_lend_each_other_a_line)
{
    build("gfortran -g -fcheck=all solver.f90 -o app");
    assert_mixing_misleads_nobody("./app open", "./app bounds");
    assert_mixing_misleads_nobody("./app abort", "./app bounds");
    build("g++ -g logging.cpp -o app -lglog");
    assert_mixing_misleads_nobody("./app null", "./app check");
    build("rustc -g panics.rs -o app");
    assert_mixing_misleads_nobody("RUST_BACKTRACE=1 ./app index", "RUST_BACKTRACE=1 ./app other");
    build("GOCACHE=$PWD/cache go build -o app panics.go");
    assert_mixing_misleads_nobody("./app null", "./app library");
}

Test(annotate_runtimes, debuggers_keep_a_handlers_frames_unless_it_only_ended_the_program)
{
    write_file("app.c", "#include <signal.h>\n#include <stdlib.h>\nint *volatile nowhere;\n"
                        "void on_signal(int number) { if (number == SIGSEGV) abort(); *nowhere = 1; }\n"
                        "int main(int count, char **words) { signal(count > 1 ? SIGSEGV : SIGALRM, on_signal);\n"
                        "return count > 1 ? *nowhere : raise(SIGALRM); }\n");
    must("gcc -g app.c -o app && gdb -q -nx -batch -ex run -ex bt ./app >log");
    assert_is(only_report(""), KIND_BAD_ADDRESS, "on_signal");
    sh(LLDB "-o run -k bt -k quit -- ./app >log");
    assert_is(only_report(""), KIND_BAD_ADDRESS, "on_signal");
    must("gdb -q -nx -batch -ex run -ex continue -ex bt --args ./app fault >log");
    assert_is(only_report(""), KIND_ABORT, "main");
    assert_says(read_file("out"), "a signal arrived here, and its handler aborted");
    must("sed -i 's/abort()/free(calloc(1, 64) + 16)/' app.c && gcc -w -g app.c -o app");
    must("gdb -q -nx -batch -ex run -ex continue -ex bt --args ./app fault >log");
    assert_is(only_report(""), KIND_HEAP_CORRUPTION, "on_signal");
}

Test(annotate_runtimes, glibc_2_41s_inner_functions_are_not_the_users)
{
    captured("gdb-glibc-2.41");
    assert_is(only_report(""), KIND_HEAP_CORRUPTION, "order_drop");
    must("sed -i 's,malloc/malloc.c:3240,malloc/arena.c:140,' log");
    assert_is(only_report(""), KIND_HEAP_CORRUPTION, "order_drop");
}

Test(annotate_runtimes, talk_of_such_traces_passes_through)
{
    write_file("log",
               "a.c:1:10: fatal error: b.h: No such file\ncompilation terminated.\npanic: at the disco\nmain.go:3\n"
               "thread 'main' panicked at noon\n*** Aborted at 5 ***\n    @     0x10 (unknown)\n Signal: 11 (SEGV)\n"
               "frame #0: 0x1\nProcess 1 (a) of user 0 dumped core.\nFortran runtime error: none\n"
               "=== REDIS BUG REPORT START: Cut & paste starting from here ===\n"
               "# A fatal error has been detected by the Java Runtime Environment:\n[a:00001] *** Process received "
               "signal ***\n");
    cr_assert_eq(annotated("").count, 0, "%s", read_file("out"));
    must("cmp log out");
}

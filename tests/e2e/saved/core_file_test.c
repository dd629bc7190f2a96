#include "tests/support/harness.h"

#include "core/report/json.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

SUITE(core_file);

#define LEDGER "$PROGRAMS/postmortem/ledger.c"
#define GDB "gdb -q -nx -batch -iex 'set debuginfod enabled off' "

// Leaves ./core. `command` may start with VARIABLE=value words.
static void kernel_core_make(const char *command)
{
    const char *pattern = read_file("/proc/sys/kernel/core_pattern");
    struct rlimit limit;
    getrlimit(RLIMIT_CORE, &limit);
    if (*pattern == '|' || strchr(pattern, '/') || limit.rlim_max != RLIM_INFINITY)
        machine_lacks("whole cores in the current folder");
    must("rm -rf core dump; mkdir dump; (cd dump; ulimit -c unlimited; exec env %s); mv dump/* core", command);
}

static void gdb_core_make(const char *command)
{
    must("rm -f core; " GDB "-ex run -ex 'gcore core' --args env %s; test -s core", command);
}

static struct report *core_report(const char *arguments)
{
    const char *text = must("faultline core --format json %s", arguments);
    struct error error;
    struct report *report = report_parse(test_arena(), text, strlen(text), &error);
    cr_assert_not_null(report, "%s", error.message);
    return report;
}

static void assert_core_agrees(const struct report *live, const char *label)
{
    const struct report *core = core_report("core");
    cr_assert_str_eq(report_kind_word(core), report_kind_word(live), "%s: %s, not %s", label, report_kind_word(core),
                     report_kind_word(live));
    cr_assert(core->culprit && frame_same_place(core->culprit, live->culprit), "%s: another culprit", label);
    cr_assert_str_eq(core->fingerprint, live->fingerprint, "%s: another fingerprint", label);
    cr_assert(text_equal(core->expression, live->expression), "%s: another expression", label);
    cr_assert_eq(core->threads.count, live->threads.count, "%s: other threads", label);
    cr_assert_eq(core->values.count, live->values.count, "%s: other values", label);
    cr_assert_eq(core->notes.count, 0, "%s: %s", label, core->notes.count ? core->notes.items[0].text : "");
}

// Cores from the kernel and from gdb, each with and without the shim.
static void assert_cores_agree(const char *source, const char *mode, const char *kind)
{
    const char *command = format("$PWD/app %s", mode);
    const struct report *live = shimmed("%s", command).report;
    cr_assert(live && live->culprit, "%s: no live report", mode);
    cr_assert_str_eq(report_kind_word(live), kind);
    cr_assert_eq(live->culprit->line,
                 line_of(format("%s/postmortem/%s", getenv("PROGRAMS"), source), format("@%s", mode)));
    gdb_core_make(command);
    assert_core_agrees(live, format("%s from gdb", mode));
    gdb_core_make(format("LD_PRELOAD=$SHIM %s", command));
    assert_core_agrees(live, format("%s from gdb, with the shim", mode));
    kernel_core_make(format("../app %s", mode));
    assert_core_agrees(live, format("%s from the kernel", mode));
    kernel_core_make(format("LD_PRELOAD=$SHIM ../app %s", mode));
    assert_core_agrees(live, format("%s from the kernel, with the shim", mode));
}

static void ledger_build(const char *flags)
{
    must("gcc -g -pthread %s " LEDGER " -o app", flags);
}

Test(core_file, agrees_with_the_live_report_on_faults)
{
    ledger_build("-O0");
    assert_cores_agree("ledger.c", "chain", "null-dereference");
    if (DIVISION_TRAPS)
        assert_cores_agree("ledger.c", "divide", "division-by-zero");
    assert_cores_agree("ledger.c", "literal", "read-only-write");
}

Test(core_file, agrees_with_the_live_report_in_optimised_code)
{
    ledger_build("-O2");
    assert_cores_agree("ledger.c", "assert", "assertion");
    assert_cores_agree("ledger.c", "overflow", "stack-overflow");
    assert_cores_agree("ledger.c", "thread", "null-dereference");
}

Test(core_file, agrees_with_the_live_report_on_an_uncaught_exception)
{
    must("g++ -g -O1 $PROGRAMS/postmortem/parser.cpp -o app");
    assert_cores_agree("parser.cpp", "throw", "uncaught-exception");
    assert_says(must("faultline core core"), "no port given");
}

static void assert_cores_agree_when_linked(const char *flags)
{
    ledger_build(format("-O2 %s", flags));
    assert_cores_agree("ledger.c", "sort", "null-dereference");
}

Test(core_file, agrees_with_the_live_report_under_lld_and_without_pie)
{
    assert_cores_agree_when_linked("-fuse-ld=lld");
    assert_cores_agree_when_linked("-no-pie");
}

Test(core_file, agrees_with_the_live_report_under_mold)
{
    machine_require("mold", "mold --version");
    assert_cores_agree_when_linked("-fuse-ld=mold");
}

Test(core_file, gives_the_expression_the_values_and_every_thread)
{
    ledger_build("-O0");
    kernel_core_make("LD_PRELOAD=$SHIM ../app thread");
    const char *text = must("faultline core --report-dir saved core");
    assert_says(text, "in discount_of: account->owner is NULL\n");
    assert_says(text, "{number = 4711, owner = NULL}");
    assert_says(text, "in threads_run"); // where the thread was created
    assert_says(text, "idle");
    cr_assert_eq(reports_in("saved").items[0]->threads.count, 3);
}

Test(core_file, reads_a_static_program)
{
    ledger_build("-O2 -static");
    kernel_core_make("../app assert");
    const char *text = must("faultline core core");
    assert_says(text, "ledger.c:38:5: in limit_check");
    assert_says(text, "  main ");
}

Test(core_file, says_where_a_running_process_was)
{
    ledger_build("-O0");
    must("mkfifo ready; ./app wait >ready & read -r <ready; " GDB "-p $! -ex 'gcore core'; kill $!");
    const struct report *report = core_report("core");
    cr_assert_str_eq(report_kind_word(report), "hang");
    cr_assert_null(report->signal);
    cr_assert_str_eq(report->culprit->function, "input_await");
}

Test(core_file, takes_rules_from_above_the_program)
{
    must("mkdir project && gcc -g -pthread " LEDGER " -o project/app");
    write_file("project/faultline.conf", "[frames]\nframework-function = discount_of\n");
    kernel_core_make("../project/app chain");
    cr_assert_str_eq(core_report("core")->culprit->function, "balance_of");
}

// The crash is in a library, called from the program. Both then move into root/, as if they were a container's.
static void container_core_make(const char *flags)
{
    write_file("take.c", "int take(int *slot)\n{\n    return *slot;\n}\n");
    write_file("main.c", "int take(int *);\nint main(void)\n{\n    return take(0);\n}\n");
    must("gcc -g %s -shared -fPIC take.c -o libtake.so && gcc -g %s main.c -o app -L. -ltake -Wl,-rpath,$PWD", flags,
         flags);
    kernel_core_make("../app");
    must("mkdir -p root$PWD && mv app libtake.so root$PWD");
}

Test(core_file, finds_a_containers_files_under_the_sysroot)
{
    container_core_make("");
    struct outcome outcome = sh("faultline core core");
    cr_assert_eq(outcome.status, 2);
    assert_says(outcome.err, "/app, which core came from, cannot be read here");
    must("echo other > app; echo other > libtake.so");
    const struct report *report = core_report("--sysroot root core");
    cr_assert_str_eq(report->summary, "slot is NULL");
    cr_assert_str_eq(report_frames(report)->items[1].function, "main");
    cr_assert_eq(report->notes.count, 0);
}

Test(core_file, never_uses_another_build_of_a_library)
{
    container_core_make("");
    must(
        "echo 'int give(int *slot) { return slot[1] + slot[2]; }' > give.c; gcc -g -shared -fPIC give.c -o libtake.so");
    const char *text = must("faultline core core root$PWD/app");
    assert_says(text, "libtake.so is another build here");
    assert_never_says(text, "give");
}

Test(core_file, refuses_another_build_of_the_program_by_name)
{
    const char *flags[] = {"-Wl,--build-id", "-Wl,--build-id=none"};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        ledger_build(flags[i]);
        kernel_core_make("../app chain");
        cr_assert_eq(text_contains(must("faultline core core"), "no build id for app"), i == 1);
        must("mv app kept");
        ledger_build(format("-O2 %s", flags[i]));
        struct outcome found = sh("faultline core core"), named = sh("cp app other; faultline core core other");
        cr_assert(found.status == 2 && named.status == 2 && !*found.out && !*named.out);
        assert_says(found.err, "/app is not the build that core came from");
        assert_says(named.err, "other is not the build that core came from");
        assert_says(must("faultline core core kept"), "account->owner is NULL");
    }
}

Test(core_file, takes_a_stripped_or_missing_program_from_the_debug_dir)
{
    ledger_build("-O2");
    must("mkdir debug; cp app debug/; strip app");
    gdb_core_make("$PWD/app chain");
    cr_assert_null(core_report("core")->culprit->file);
    cr_assert_str_eq(core_report("--debug-dir debug core")->culprit->function, "discount_of");
    must("rm app");
    const char *text = must("faultline core --debug-dir debug core");
    assert_says(text, "ledger.c:28");
    assert_says(text, "  main ");
}

Test(core_file, gives_what_a_truncated_core_has_and_says_so)
{
    ledger_build("-O0");
    kernel_core_make("../app chain");
    const char *text = must("head -c 100000 core > cut; faultline core cut");
    assert_says(text, "ledger.c:28");
    assert_says(text, "The core file is cut short by");
    assert_never_says(text, "__libc_start");
    assert_never_says(text, "frames in libc");
    assert_never_says(text, "optimized out");
    for (int size = 0; size < 250000; size += size < 4000 ? 100 : size / 2) {
        struct outcome outcome = sh("head -c %d core > cut; faultline core cut", size);
        assert_never_says(outcome.out, "sent SIGSEGV");
        cr_assert(outcome.status == 0 || outcome.status == 2, "%d bytes: status %d", size, outcome.status);
        assert_says(outcome.status ? outcome.err : outcome.out, outcome.status ? "faultline: cut: " : "cut short");
    }
}

Test(core_file, names_a_library_whose_header_was_cut_off)
{
    container_core_make("");
    const char *text = must("head -c 50000 core > cut; faultline core --sysroot root cut");
    assert_says(text, "take.c:3");
    assert_says(text, "no build id for libtake.so");
}

static const char *core_arguments(const char *core)
{
    struct strings argv = core_report(core)->process.argv;
    return strings_join(test_arena(), &(struct strings){argv.items + 1, argv.count - 1, 0}, "|");
}

Test(core_file, has_the_whole_command_line_unless_it_is_cut_short)
{
    const char *builds[] = {"-static", "-O0"};
    const char *url = format("pg://me:s3cret%0100d@db", 0);
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        ledger_build(builds[i]);
        kernel_core_make(format("../app chain %s 'two words' '' --password 's3cret horse'", url));
        cr_assert_str_eq(core_arguments("core"), "chain|pg://me:<masked>@db|two words||--password|<masked>");
    }
    must("head -c 100000 core >cut");
    cr_assert_str_eq(core_arguments("cut"), "chain|...");
}

Test(core_file, a_program_that_edits_its_arguments_gives_no_secret_away)
{
    const char *edits[][2] = {{"w[0] = \"app\"; w[2] = 0", "a b|--password=<masked>"},
                              {"strtok(w[2], \"=\")", "a|b|--password|<masked>"}};
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        write_file("app.c", format("#include <string.h>\nint main(int n, char **w) { char *copy = w[2] + 11; %s;\n"
                                   "return *(volatile char *)0 + *copy; }\n",
                                   edits[i][0]));
        must("gcc -g app.c -o app");
        kernel_core_make("../app 'a b' --password=s3cret");
        cr_assert_str_eq(core_arguments("core"), edits[i][1]);
        assert_says(must("faultline core core"), " <masked>");
    }
}

Test(core_file, counted_cores_keep_their_first_and_last_time_in_any_order)
{
    ledger_build("-O0");
    gdb_core_make("./app chain");
    must("for month in 06 12 01 03; do touch -d 2020-$month-01T00:00:00Z core; "
         "faultline core --max-reports 1 --report-dir r core; done");
    assert_says(sh("faultline triage r").out, "first seen 2020-01-01 00:00, last 2020-12-01 00:00 UTC");
}

Test(core_file, refuses_one_from_the_other_processor_by_name)
{
    ledger_build("-O0");
    gdb_core_make("./app chain");
    must("printf '\\x%x' | dd of=core bs=1 seek=%zu conv=notrunc", IS_AARCH64 ? EM_X86_64 : EM_AARCH64,
         offsetof(Elf64_Ehdr, e_machine));
    struct outcome outcome = sh("faultline core core");
    cr_assert_eq(outcome.status, 2);
    assert_says(outcome.err, IS_AARCH64 ? "is from a process on x86-64" : "is from a process on aarch64");
}

Test(core_file, gives_one_line_for_what_is_no_core)
{
    const char *cases[][2] = {
        {"missing", "No such file"},    {"empty", "is not a core file"},        {"text", "is not a core file"},
        {"packed", "unpack it first"},  {"/bin/sh", "is a program or library"}, {".", "is a folder"},
        {"pipe", "not a regular file"},
    };
    must(": > empty; seq 1000 > text; gzip < text > packed; mkfifo pipe");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = sh("faultline core %s", cases[i][0]);
        cr_assert(outcome.status == 2 && !*outcome.out && !strchr(outcome.err, '\n')[1], "%s", cases[i][0]);
        assert_says(outcome.err, cases[i][1]);
    }
}

Test(core_file, a_pipe_gives_the_report_of_the_file_and_leaves_nothing)
{
    must("gcc -g " LEDGER " -o app && mkdir scratch");
    gdb_core_make("./app chain");
    const char *wanted = must("faultline core core");
    assert_says(wanted, "account->owner is NULL");
    cr_assert_str_eq(must("cat core | TMPDIR=$PWD/scratch faultline core -; ls -A scratch"), wanted);
    cr_assert_str_eq(must("faultline core - app <core"), wanted);
    // As the kernel starts a handler: with no environment, and nothing open but the pipe.
    must("cat core | env -i $BUILD/bin/faultline core - --host shop-1 --report-dir $PWD/reports >&- 2>&-");
    cr_assert_str_eq(reports_in("reports").items[0]->host, "shop-1");
    assert_says(sh("cd scratch && faultline triage ../reports").out, "Rerun: faultline run -- /");
    must("touch -d 2020-01-05T10:00:01Z core");
    const struct report *report = core_report("core");
    cr_assert(!report->host && text_equal(report->time, "2020-01-05T10:00:01Z") && report->modules.count > 2);

    static const char *const refusals[][2] = {{"yes |", "is not a core file"},
                                              {": |", "is empty"},
                                              {"head -c 500 core |", "is cut short"},
                                              {"cat core | TMPDIR=/none", "cannot be kept in /none"}};
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        struct outcome outcome = sh("%s faultline core -", refusals[i][0]);
        cr_assert_eq(outcome.status, 2);
        assert_says(outcome.err, refusals[i][1]);
    }
}

#include "tests/support/harness.h"

#include "core/base/file.h"

SUITE(doctor);

static void app_build(const char *flags)
{
    write_file("src/app.c", "int main(void)\n{\n    return 0;\n}\n");
    must("gcc %s src/app.c -o app", flags);
}

static void assert_problem(const char *arguments, const char *part)
{
    struct outcome outcome = sh("faultline doctor %s", arguments);
    cr_assert_eq(outcome.status, 1, "%s%s", outcome.out, outcome.err);
    assert_says(sh("faultline doctor %s | grep ^problem", arguments).out, part);
}

Test(doctor, passes_a_sound_program_and_leaves_nothing_behind)
{
    app_build("-g");
    const char *text = must("ulimit -c hard; faultline doctor ./app");
    assert_says(text, "a trial crash was reported");
    assert_says(text, "debug info is readable");
    assert_says(text, "1 source file found");
    assert_never_says(text, "problem");
    cr_assert_str_eq(must("ls -A"), "app\nsrc\n");
}

Test(doctor, states_the_ptrace_policy)
{
    const char *policy = "/proc/sys/kernel/yama/ptrace_scope";
    int scope = file_exists(policy) ? *read_file(policy) : '0';
    assert_says(must("faultline doctor"), scope == '0' ? "no Yama policy" : format("ptrace_scope is %c", scope));
}

Test(doctor, names_what_keeps_the_shim_out)
{
    app_build("-g -static");
    assert_problem("./app", "statically linked");
    app_build("-g -static-pie");
    assert_problem("./app", "statically linked");
    must("cp app app.solver; printf '#!%%s\\n' $PWD/app > script");
    assert_problem("./app.solver", "statically linked");
    assert_problem("./script", "statically linked");
    if (!IS_AARCH64) {
        app_build("-g -m32 -nostdlib -e main");
        assert_problem("./app", "32-bit");
    }
    app_build("-g");
    must("chmod u+s app");
    assert_problem("./app", "setuid");
}

Test(doctor, takes_a_library_for_a_library)
{
    app_build("-g -shared -fPIC -Wl,-e,main,-soname,plugin");
    assert_never_says(must("faultline doctor ./app"), "statically");
}

Test(doctor, finds_debug_info_missing_or_elsewhere)
{
    app_build("-g");
    must("mkdir debug; objcopy --only-keep-debug app debug/app.debug; strip app");
    assert_problem("./app", "no debug info");
    assert_says(must("faultline doctor --debug-dir debug ./app"), "from a separate file");
    assert_problem("--debug-dir nowhere", "nowhere cannot be read");
}

Test(doctor, finds_debug_info_unreadable)
{
    app_build("-g");
    must("seq 100 > noise; objcopy --update-section .debug_info=noise app");
    assert_problem("./app", "damaged");
    app_build("-g -gsplit-dwarf");
    must("faultline doctor ./app && rm *.dwo");
    assert_problem("./app", ".dwo");
}

// Whether a .dwp can be read depends on libdw's version, so the verdict is checked against a real report.
Test(doctor, is_right_about_dwp)
{
    write_file("app.c", "int main(int count)\n{\n    return *(volatile int *)(long)count;\n}\n");
    must("gcc -g -gsplit-dwarf app.c -o app && llvm-dwp -e app -o app.dwp && rm *.dwo");
    if (shimmed("./app").report->values.count)
        assert_never_says(must("faultline doctor ./app"), ".dw");
    else
        assert_problem("./app", ".dwp");
}

// Whether zstd can be read depends on libdw's version, so the verdict is checked against a real report.
Test(doctor, is_right_about_zstd)
{
    machine_require("objcopy with zstd", "objcopy --help | grep -q zstd");
    must("gcc -g -pthread $PROGRAMS/postmortem/ledger.c -o app && objcopy --compress-debug-sections=zstd app");
    if (shimmed("./app chain").report->culprit->file)
        assert_says(must("faultline doctor ./app"), "debug info is readable");
    else
        assert_problem("./app", "zstd");
}

Test(doctor, finds_sources_missing_until_they_are_mapped)
{
    app_build("-g");
    must("mv src moved");
    assert_problem("./app", "src/app.c; map its folder under [paths]");
    write_file("faultline.conf", format("[paths]\n%s/src = moved\n", must("printf %%s $PWD")));
    assert_says(must("faultline doctor ./app"), "1 source file found");
}

Test(doctor, finds_broken_settings)
{
    assert_problem("--report-dir /bin/sh/reports", "cannot be written to");
    write_file("faultline.conf", "[frames]\nframwork = deps/\n");
    assert_problem("", "faultline.conf:2");
}

Test(doctor, gives_one_line_for_what_is_no_program)
{
    app_build("-g");
    must("seq 9 > text; : > empty; mkfifo pipe; head -c 200 app > cut; gcc -c src/app.c; chmod +x *");
    const char *names[] = {"./missing", "./text", "./empty", "./pipe", "./src", "./cut", "./app.o"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct outcome outcome = sh("faultline doctor %s", names[i]);
        cr_assert_eq(outcome.status, 2, "%s: %s", names[i], outcome.out);
        assert_says(outcome.err, names[i]);
        cr_assert_str_empty(outcome.out);
    }
}

#include "tests/support/harness.h"

#include <signal.h>

SUITE(wrapper);

static void crasher_build(void)
{
    write_file("app.c", "#include <stdio.h>\n#include <unistd.h>\nint *volatile nowhere;\nint main(void)\n{\n"
                        "    printf(\"%d\\n\", getpid());\n    fflush(stdout);\n    return *nowhere;\n}\n");
    must("gcc -g app.c -o app");
}

Test(wrapper, keeps_the_pid_and_the_ending)
{
    crasher_build();
    struct outcome outcome = sh("echo $$; exec faultline-exec ./app");
    cr_assert_eq(outcome.status, -SIGSEGV);
    struct strings pids = strings_split(test_arena(), outcome.out, '\n');
    cr_assert_str_eq(pids.items[0], pids.items[1]);
    assert_says(outcome.err, "\napp.c:8:12: in main: nowhere is NULL\n");
}

Test(wrapper, passes_on_the_environment_signals_and_descriptors_as_they_are)
{
    const char *starts[] = {"env -i my.setting=1 OPTIND=x IFS=y", "env --ignore-signal=CHLD", "env --block-signal=CHLD",
                            "env <&-"};
    const char *probes[] = {"/usr/bin/env -u LD_PRELOAD", "grep -E '^(Sig(Pnd|Blk|Ign)|ShdPnd)' /proc/self/status",
                            "ls /proc/self/fd"};
    for (size_t start = 0; start < COUNT_OF(starts); start++)
        for (size_t probe = 0; probe < COUNT_OF(probes); probe++)
            cr_assert_str_eq(must("%s $BUILD/bin/faultline-exec %s", starts[start], probes[probe]),
                             must("%s %s", starts[start], probes[probe]), "%s %s", starts[start], probes[probe]);
    cr_assert(sh("faultline-exec ./absent").status == 127 && sh("faultline-exec /dev/null").status == 126);
    cr_assert_str_eq(must("faultline-exec --version"), must("faultline --version"));
}

Test(wrapper, keeps_other_preloads_and_adds_what_the_settings_ask_for)
{
    const char *list = must("LD_PRELOAD=libm.so.6 FAULTLINE_HEAP=yes faultline-exec --errors printenv LD_PRELOAD");
    cr_assert_str_eq(list,
                     must("echo $SHIM:$BUILD/lib/libfaultline-errors.so:$BUILD/lib/libfaultline-heap.so:libm.so.6"));
}

Test(wrapper, an_installed_tree_works_after_it_is_moved_and_through_links)
{
    crasher_build();
    must("make -s -C $ROOT BUILD=${BUILD#$ROOT/} install DESTDIR=$PWD/stage PREFIX=/opt/f && mv stage/opt/f moved && "
         "ln -s moved/bin/faultline-exec wrapper && ln -s moved/lib/libfaultline.so shim.so");
    assert_says(sh("exec ./wrapper ./app").err, "app.c:8");
    assert_says(sh("LD_PRELOAD=./shim.so exec ./app").err, "app.c:8");
    cr_assert_str_empty(must("make -s -C $ROOT uninstall PREFIX=$PWD/moved && find moved -type f"));
}

Test(wrapper, a_broken_installation_is_told_of_and_the_program_still_runs)
{
    const char *damages[] = {"rm lib/libfaultline.so", "rm bin/faultline", "chmod -x bin/faultline", ": >bin/faultline",
                             "truncate -s 20000 lib/libfaultline.so"};
    for (size_t i = 0; i < COUNT_OF(damages); i++) {
        struct outcome outcome =
            sh("rm -rf bin lib; cp -r $BUILD/bin $BUILD/lib . && %s && bin/faultline-exec sh -c 'exit 7'", damages[i]);
        cr_assert_eq(outcome.status, 7, "%s", damages[i]);
        assert_says(outcome.err, "runs without crash reports");
    }
    cr_assert_str_empty(sh("FAULTLINE_DISABLE=1 faultline-exec true").err);
}

Test(wrapper, disable_turns_faultline_off)
{
    crasher_build();
    write_file("off.conf", "[options]\ndisable = yes\n");
    const char *ways[] = {"FAULTLINE_DISABLE=1", "FAULTLINE_DISABLE=True", "FAULTLINE_CONFIG=off.conf"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        struct shimmed_run run = shimmed("%s ./app", ways[i]);
        cr_assert(run.outcome.status == -SIGSEGV && !run.report && !*run.outcome.err, "%s", ways[i]);
    }
    cr_assert_not_null(shimmed("FAULTLINE_DISABLE=0 ./app").report);
}

Test(wrapper, a_gcc_asan_program_starts_with_its_own_options)
{
    write_file("app.c", "#include <stdlib.h>\nconst char *__asan_default_options(void) { return \"exitcode=42\"; }\n"
                        "int main(void) { char *volatile block = malloc(1); return block[1]; }\n");
    must("gcc -g -fsanitize=address app.c -o app");
    const char *starts[] = {"faultline-exec", "faultline run --errors --heap",
                            "faultline run env ASAN_OPTIONS=color=never"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        struct outcome outcome = sh("setarch -R %s ./app", starts[i]);
        cr_assert_eq(outcome.status, 42, "%s: %s", starts[i], outcome.err);
        assert_says(outcome.err, "faultline: app (pid");
    }
}

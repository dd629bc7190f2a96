// The printed report, and the settings that shape it.
#include "tests/support/harness.h"

#include <string.h>

SUITE(report);

static void demo_build(void)
{
    must("mkdir src && cp $PROGRAMS/demo/orders.c src/ && gcc -g -pthread src/orders.c -o shop");
}

Test(report, leads_with_the_users_line_and_counts_the_rest)
{
    demo_build();
    const char *text = shimmed("./shop").outcome.err;
    cr_assert(text_starts(text, "faultline: shop (pid "));
    assert_says(text, ") crashed: null pointer read (SIGSEGV at 0x8)\n"
                      "src/orders.c:22:29: in order_total: order->customer is NULL\n\n"
                      "   20 |     for (int i = 0; i < order->count; i++)\n"
                      "   21 |         total += order->prices[i];\n"
                      "   22 |     total -= order->customer->discount;\n"
                      "      |              ~~~~~~~~~~~~~~~ <--- HERE\n"
                      "   23 |     return total;\n"
                      "   24 | }\n");
    assert_says(text, "  by_total      src/orders.c:28\n    ... ");
    assert_says(text, " frames in libc");
    assert_says(text, ", through qsort\n  sort_pending  src/orders.c:33\n");
    assert_never_says(text, "\033");
}

// Before 2.34, glibc calls main as it later calls constructors.
Test(report, a_crash_in_main_is_not_said_to_be_before_it)
{
    must("echo 'int main(void) { return *(volatile int *)0; }' | gcc -xc - -o app && strip app -o stripped");
    assert_never_says(shimmed("./app").outcome.err, "before main");
    assert_never_says(shimmed("./stripped").outcome.err, "before main");
}

Test(report, show_prints_the_same_text_without_the_program_or_its_source)
{
    demo_build();
    const char *text = shimmed("./shop").outcome.err;
    cr_assert_str_eq(must("rm -r src shop && cd / && faultline show $OLDPWD/reports/*.json"), text);
}

Test(report, frames_all_and_context_change_what_is_shown)
{
    demo_build();
    const char *text = shimmed("FAULTLINE_FRAMES=all FAULTLINE_CONTEXT=0 ./shop").outcome.err;
    assert_says(text, "All frames, innermost first");
    assert_says(text, "  _start ");
    assert_never_says(text, "frames in");
    assert_never_says(text, "return total");
}

Test(report, colour_is_for_a_terminal)
{
    demo_build();
    const char *in_terminal = "script -qc 'LD_PRELOAD=$SHIM ./shop' /dev/null";
    assert_says(sh("TERM=xterm %s", in_terminal).out, "\033[1;31morder->customer is NULL");
    assert_never_says(sh("TERM=xterm NO_COLOR=1 %s", in_terminal).out, "\033");
    assert_says(shimmed("FAULTLINE_COLOR=always ./shop").outcome.err, "\033[");
}

Test(report, says_when_the_source_is_newer)
{
    demo_build();
    must("touch -d '1 minute' src/orders.c");
    assert_says(shimmed("./shop").outcome.err, "src/orders.c is newer than shop");
}

Test(report, hostile_names_and_source_stay_text)
{
    write_file("a\033[2J\xff.c", "int *volatile p;\nint main(void)\n{\n    return *p; // \033]0;title\a \xc2\x9b "
                                 "\xe2\x80\xae \xfe ##[error] caf\xc3\xa9\n}\n");
    must("gcc -w -g a*.c -o $'x\\e[1m'");
    struct shimmed_run run = shimmed("./x*");
    for (const char *at = run.outcome.err; *at; at++)
        cr_assert(*at == '\n' || (uint8_t)*at >= ' ', "byte %#x", *at);
    assert_says(run.outcome.err, "a\\x1b[2J\\xff.c:4");
    assert_says(run.outcome.err, "\\u009b \\u202e \\xfe #\\x23[error] caf\xc3\xa9");
    cr_assert_str_eq(must("jq -e . reports/*.json >/dev/null && faultline show reports/*.json"), run.outcome.err);
}

Test(report, a_config_mistake_is_noted_and_the_rest_applies)
{
    demo_build();
    write_file("faultline.conf", "[frames]\nframwork = deps/\nframework-function = order_total\n");
    struct shimmed_run run = shimmed("./shop");
    assert_says(run.outcome.err, "faultline.conf:2: unknown key 'framwork'; did you mean 'framework'?");
    cr_assert_str_eq(run.report->culprit->function, "by_total");
    cr_assert_eq(sh("faultline config").status, 2);
}

Test(report, framework_frames_inside_a_recursion_are_folded)
{
    write_file("app.c", "#include <stdlib.h>\nint *volatile nowhere, depth;\nint compare(const void *a, const void "
                        "*b)\n{\n    int pair[2] = {0};\n"
                        "    if (++depth == 5)\n        return *nowhere;\n    qsort(pair, 2, sizeof *pair, compare);\n "
                        "   return 0;\n}\n"
                        "int main(void)\n{\n    return compare(0, 0);\n}\n");
    must("gcc -g app.c -o app");
    const char *text = shimmed("./app").outcome.err;
    assert_says(text, "  compare  app.c:8 (4 times)\n");
    assert_says(text, "framework frames between those calls");
    assert_says(text, "  main     app.c:13\n");
}

Test(report, meson_style_paths_are_the_users_and_dependency_folders_are_not)
{
    write_file("src/main.c", "int step(int *);\nint main(void)\n{\n    return step(0) + 1;\n}\n");
    write_file("subprojects/engine/step.c", "int step(int *ticks)\n{\n    return ++*ticks;\n}\n");
    must("mkdir build && cd build && gcc -g ../src/main.c ../subprojects/engine/step.c -o app");
    assert_says(shimmed("build/app").outcome.err, "\nsrc/main.c:4:12: in main: step faulted");
    assert_says(must("faultline config --explain subprojects/engine/step.c"),
                "framework-folder = subprojects (built in)");
    assert_says(shimmed("FAULTLINE_USER=subprojects/engine build/app").outcome.err, "step.c:3");
}

Test(report, a_system_program_stands_in_for_the_user)
{
    struct shimmed_run run = shimmed("bash -c 'kill -BUS $$'");
    assert_says(run.outcome.err, "No frame is yours by the rules, so bash stands in");
    cr_assert(text_ends(run.report->culprit->module, "/bash"));
}

Test(report, a_smashed_stack_is_said_to_be_cut_short)
{
    must("gcc -g $PROGRAMS/cases/hostile/smashed_return_address.c -o app");
    assert_says(shimmed("./app").outcome.err,
                "the stack is cut short: the next return address, 0x5a5a5a5a5a5a5a5a, is not code");
}

Test(report, wrong_calls_get_one_line_and_status_2)
{
    const char *calls[][2] = {{"shwo", "did you mean 'show'"},
                              {"show --frame-work x", "did you mean --framework"},
                              {"show --context many x", "--context takes a whole number"},
                              {"show /", "is a folder"},
                              {"show --timeout 3 x", "does not apply to show"},
                              {"show", "usage:"}};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        struct outcome outcome = sh("faultline %s", calls[i][0]);
        cr_assert_eq(outcome.status, 2, "%s", calls[i][0]);
        assert_says(outcome.err, calls[i][1]);
        cr_assert_eq(strchr(outcome.err, '\n')[1], '\0');
    }
}

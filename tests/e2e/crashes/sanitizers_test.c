// Sanitizer findings in a live process.
#include "core/render/text.h"
#include "tests/support/harness.h"

SUITE(sanitizers);

static const char *const compilers[] = {"gcc", "clang"};

static void build(const char *compiler, const char *options)
{
    must("cp $PROGRAMS/logs/bugs.c . && %s -g %s bugs.c -o app", compiler, options);
}

// Without what differs from run to run: numbers, shadow memory and the depth of a recursion.
static const char *steady(const char *text)
{
    write_file("err", text);
    return must("sed -E '/0x[0-9a-f]+:/d; s/0x[0-9a-f]+//g; s/[0-9]+//g' err | uniq");
}

static void finding_check(const char *options, const char *bug, const char *mark)
{
    const char *command = format("ASAN_OPTIONS=%1$s TSAN_OPTIONS=%1$s UBSAN_OPTIONS=%1$s LSAN_OPTIONS=%1$s", options);
    struct outcome alone = sh("ulimit -c 0; %s exec ./app %s", command, bug);
    struct shimmed_run run = shimmed("%s ./app %s", command, bug);
    cr_assert_eq(run.outcome.status, alone.status);
    cr_assert_eq(run.reports.count, 1, "%s", run.outcome.err);
    cr_assert_str_eq(report_kind_word(run.report), "sanitizer");
    cr_assert(run.report->culprit && run.report->culprit->line == line_of("bugs.c", format("mark: %s", mark)), "%s",
              run.outcome.err);
    struct buffer report = buffer_in(test_arena());
    render_text(run.report, (struct text_style){0}, &report);
    cr_assert_str_eq(steady(text_replace(test_arena(), run.outcome.err, report.text, "")), steady(alone.err));
}

static void sanitizer_check(const char *sanitizer, const char *bug, const char *mark)
{
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        build(compilers[i], format("-fsanitize=%s", sanitizer));
        finding_check("", bug, mark);
        finding_check("abort_on_error=1:halt_on_error=1", bug, mark);
    }
}

Test(sanitizers, address)
{
    sanitizer_check("address", "freed", "read");
    finding_check("", "twice", "free");
    finding_check("", "leak", "allocate");
    finding_check("", "libc", "strlen");
    finding_check("", "recurse", "recurse");
}

Test(sanitizers, thread)
{
    sanitizer_check("thread", "race", "race");
}

Test(sanitizers, undefined)
{
    sanitizer_check("undefined", "overflow", "overflow");
}

Test(sanitizers, leak)
{
    sanitizer_check("leak", "leak", "allocate");
}

Test(sanitizers, a_deadly_signal_that_ends_in_abort_has_one_report)
{
    sanitizer_check("address", "null", "read");
}

Test(sanitizers, undefined_behavior_has_its_line_without_debug_info)
{
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        build(compilers[i], "-g0 -fsanitize=undefined");
        finding_check("", "overflow", "overflow");
    }
}

Test(sanitizers, a_program_that_goes_on_has_one_report_for_each)
{
    write_file("app.c", "#include <stdlib.h>\n#include <sys/wait.h>\n#include <unistd.h>\nint main(int n, char **v) {\n"
                        "    char *volatile p = malloc(1);\n    p[1] = 1;\n    n += 2147483647;\n    p[2] = 1;\n"
                        "    if (!fork()) exit(0);\n    wait(0);\n    free(p);\n}\n");
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        must("%s -g -fsanitize=address,undefined -fsanitize-recover=all app.c -o app", compilers[i]);
        struct shimmed_run run = shimmed("ASAN_OPTIONS=halt_on_error=0:detect_leaks=0 ./app");
        int lines = 0;
        FOR_EACH (report, &run.reports)
            lines |= 1 << (*report)->culprit->line;
        cr_assert(run.reports.count == 3 && lines == (1 << 6 | 1 << 7 | 1 << 8), "%s", run.outcome.err);
    }
}

Test(sanitizers, run_groups_them_by_cause)
{
    build("clang", "-fsanitize=address");
    must("gcc -g -fsanitize=address bugs.c -o other");
    struct outcome outcome = sh("faultline run --format json --output causes.json -- "
                                "sh -c './app freed; ./other freed; ./app twice'");
    cr_assert_eq(outcome.status, 1);
    cr_assert_str_eq(must("jq -c '[.groups[] | [.kind, .culprit.function, .count]] | sort' causes.json"),
                     "[[\"sanitizer\",\"order_drop\",1],[\"sanitizer\",\"order_total\",2]]\n");
}

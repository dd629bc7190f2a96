// Lines, inlined calls and names, however the program was built.
#include "tests/support/harness.h"

#include <signal.h>

SUITE(symbols);

static void source_write(void)
{
    write_file("app.c", "volatile int *volatile cells;\n"
                        "static inline __attribute__((always_inline)) int cell(int index)\n"
                        "{\n"
                        "    return cells[index];\n"
                        "}\n"
                        "__attribute__((noinline)) int row_sum(int row)\n"
                        "{\n"
                        "    return cell(row * 2) + 1;\n"
                        "}\n"
                        "int main(int count, char **words)\n"
                        "{\n"
                        "    return row_sum(count - 1) > 100;\n"
                        "}\n");
}

static void assert_resolved(const char *build)
{
    must("%s", build);
    struct shimmed_run run = shimmed("./app");
    cr_assert(run.outcome.status == -SIGSEGV && run.report, "%s", build);
    const struct frames *frames = report_frames(run.report);
    struct strings users = {0};
    FOR_EACH (frame, frames)
        if (frame->user)
            VECTOR_PUSH(test_arena(), &users,
                        format("%s:%d%s", frame->function, frame->line, frame->inlined ? " inlined" : ""));
    cr_assert_str_eq(strings_join(test_arena(), &users, ", "), "cell:4 inlined, row_sum:8, main:12", "%s\n%s", build,
                     run.outcome.err);
    cr_assert_gt(run.report->culprit->column, 0, "%s", build);
    assert_never_says(run.outcome.err, "Note:");
}

Test(symbols, compilers_and_dwarf_forms)
{
    source_write();
    const char *builds[] = {"gcc -gdwarf-4 -O0",
                            "gcc -gdwarf-5 -O2 -no-pie",
                            "gcc -g -O2 -flto",
                            "gcc -g -O2 -gsplit-dwarf",
                            "gcc -gdwarf-4 -O2 -gsplit-dwarf",
                            "gcc -g -O2 -gz=zlib-gnu",
                            "clang -gdwarf-4 -O2",
                            "clang -g -O0 -gz",
                            "clang -g -O2 -gsplit-dwarf",
                            "gcc -g -O2 -fno-asynchronous-unwind-tables"};
    for (size_t i = 0; i < COUNT_OF(builds); i++)
        assert_resolved(format("%s -c app.c && %s app.o -o app", builds[i], builds[i]));
}

static void assert_resolved_despite_discarded_code(const char *linker)
{
    source_write();
    must("{ echo 'void unused(volatile int *x) {'; yes '    x[1] += x[2] * 3;' | head -900; echo '}'; } >>app.c");
    assert_resolved(format("gcc -g -O1 -ffunction-sections -Wl,--gc-sections -fuse-ld=%s app.c -o app", linker));
}

Test(symbols, linkers_with_discarded_code_over_the_live_addresses)
{
    assert_resolved_despite_discarded_code("bfd");
    assert_resolved_despite_discarded_code("gold");
    assert_resolved_despite_discarded_code("lld");
}

Test(symbols, mold_with_discarded_code_over_the_live_addresses)
{
    machine_require("mold", "mold --version");
    assert_resolved_despite_discarded_code("mold");
}

// The linker points the discarded copy's DWARF at the kept one, where both have the same size.
Test(symbols, an_inline_function_is_read_by_the_unit_whose_copy_was_kept)
{
    write_file("pick.h",
               "inline int pick(int *p, int a, int b)\n{\n    int x = a;\n    int y = b;\n    return *p;\n}\n");
    write_file("a.cpp", "#include \"pick.h\"\nint first(int *p) { return pick(p, 11, 22); }\n");
    write_file("b.cpp", "#include \"pick.h\"\nint first(int *);\nint second(int *p) { return pick(p, 1, 2); }\n"
                        "int main() { return first(0); }\n");
    must("clang++ -g -c a.cpp && g++ -g -c b.cpp && g++ a.o b.o -o app");
    const char *report = shimmed("./app").outcome.err;
    assert_says(report, "in pick: p is NULL");
    assert_says(report, "y = 22");
}

Test(symbols, dwz_with_a_shared_file)
{
    source_write();
    assert_resolved("gcc -g -O2 app.c -o app && cp app twin && dwz -m $PWD/common.debug app twin");
}

Test(symbols, a_debug_file_by_build_id)
{
    source_write();
    setenv("FAULTLINE_DEBUG_DIR", "debug", 1);
    assert_resolved("gcc -g -O2 -Wl,--build-id=0xabcdef0123456789 app.c -o app && mkdir -p debug/.build-id/ab && "
                    "objcopy --only-keep-debug app debug/.build-id/ab/cdef0123456789.debug && strip app");
}

Test(symbols, a_truncated_or_foreign_debug_file_degrades_to_names)
{
    source_write();
    must("gcc -g -O1 app.c -o app && objcopy --only-keep-debug app app.debug && objcopy -g "
         "--add-gnu-debuglink=app.debug app");
    const char *damages[][2] = {{"truncate -s 900 app.debug", "cut short"},
                                {"gcc -g -O0 app.c -o app.debug", "another build"}};
    for (size_t i = 0; i < COUNT_OF(damages); i++) {
        must("%s", damages[i][0]);
        struct shimmed_run run = shimmed("./app");
        assert_says(run.outcome.err, damages[i][1]);
        cr_assert_str_eq(run.report->culprit->function, "row_sum");
        cr_assert_null(run.report->culprit->file);
    }
}

Test(symbols, a_stripped_program_gives_module_and_offset_and_one_line_of_advice)
{
    source_write();
    must("gcc -O1 -s app.c -o app");
    const char *text = shimmed("./app").outcome.err;
    assert_says(text, "\napp+0x");
    assert_says(text, "Note: app has no debug info. For lines and values, build it with -g");
}

Test(symbols, a_tail_call_keeps_the_users_line)
{
    write_file("app.c", "#include <string.h>\n__attribute__((noinline)) size_t width(const char *name)\n{\n    return "
                        "strlen(name);\n}\n"
                        "int main(int count, char **words)\n{\n    return width(words[count]) > 3;\n}\n");
    must("gcc -g -O2 -fno-ipa-pure-const app.c -o app");
    struct shimmed_run run = shimmed("./app");
    cr_assert(run.report->culprit->line == 4 && run.report->culprit->tail_call, "%s", run.outcome.err);
    assert_says(run.outcome.err, "in width: strlen faulted on a NULL argument");
}

#ifdef __x86_64__
Test(symbols, a_conditional_tail_call_has_its_conditions_line_and_says_so)
{
    write_file("app.c", "#include <stdlib.h>\n__attribute__((noinline)) void drop(long *count)\n{\n"
                        "    if (--*count == 0)\n        free(count);\n}\n"
                        "long pair[2] = {1, 1};\nint main(int count, char **words)\n{\n    drop(pair + count);\n}\n");
    must("clang -g -Os app.c -o app");
    struct shimmed_run run = shimmed("./app");
    cr_assert(run.report->culprit->line == 4 && run.report->culprit->tail_call, "%s", run.outcome.err);
    assert_says(run.outcome.err, "one jump of the condition at app.c:4 and the call under it");
}
#endif

Test(symbols, lambdas_and_static_functions_are_named_alike_by_both_compilers)
{
    write_file(
        "app.cpp",
        "namespace shop {\nstatic int peek(int *p)\n{\n    auto read = [p] { return *p; };\n    return read();\n}\n}\n"
        "int main()\n{\n    return shop::peek(nullptr);\n}\n");
    const char *compilers[] = {"g++", "clang++"};
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        must("%s -g app.cpp -o app", compilers[i]);
        const struct frames *frames = report_frames(shimmed("./app").report);
        cr_assert_str_eq(frames->items[0].function, "shop::peek::{lambda}", "%s", frames->items[0].function);
        cr_assert_str_eq(frames->items[1].function, "shop::peek");
    }
}

// The values that the generated programs of values_against_gdb do not have.
#include "core/report/json.h"
#include "tests/e2e/values/scenes.h"

#include <fnmatch.h>
#include <string.h>

SUITE(values);

static const char *const CXX_COMPILERS[] = {"g++ -std=c++20", "clang++ -std=c++20 $(libcxx-flags)"};

// Of each frame that has it, from the innermost, with ';' after each.
static const char *texts_of(const struct report *report, const char *name)
{
    const char *texts = "";
    FOR_EACH (frame, report_frames(report))
        FOR_EACH (value, &frame->values)
            if (text_equal(value->name, name))
                texts = format("%s%s;", texts, value->text ? value->text : report_value_state_word(value));
    return texts;
}

// The comments between the case's heading and its end.
static void comments_check(const char *compiler, const char *name)
{
    const struct report *report = scene_run("", name).report;
    const char *start =
        strstr(read_file(format("%s/values/library_values.cpp", getenv("PROGRAMS"))), format("SCENE(%s)", name));
    struct strings lines =
        strings_split(test_arena(), arena_strndup(test_arena(), start, (size_t)(strstr(start, "\n}") - start)), '\n');
    int checked = 0;
    FOR_EACH (line, &lines) {
        const char *comment = text_after(strstr(*line, "// "), "// "),
                   *equals = comment ? strstr(comment, " = ") : NULL;
        if (!equals)
            continue;
        const char *found = texts_of(report, format("%.*s", (int)(equals - comment), comment));
        const char *pattern = text_replace(test_arena(), equals + strlen(" = "), "[", "[[]");
        cr_expect_eq(fnmatch(format("%s;", pattern), found, FNM_NOESCAPE), 0, "%s: %s, not %s", compiler, found,
                     comment);
        checked++;
    }
    cr_assert_gt(checked, 0);
}

Test(values, the_standard_library_is_shown_as_it_is)
{
    const char *cases[] = {"lookalikes", "owners",         "iterators",       "corrupt",
                           "layouts",    "copied_secrets", "hashed_and_bytes"};
    for (size_t i = 0; i < COUNT_OF(CXX_COMPILERS); i++) {
        scenes_build(CXX_COMPILERS[i], "library_values.cpp");
        for (size_t j = 0; j < COUNT_OF(cases); j++)
            comments_check(CXX_COMPILERS[i], cases[j]);
    }
}

Test(values, so_is_the_newest_libcxx)
{
    const char *compiler = "$ROOT/.deps/llvm/bin/clang++ -std=c++20 -stdlib=libc++ -Wl,-rpath,$ROOT/.deps/llvm/lib";
    fetched_tool_require("micromamba", "libc++ 22", "test -e $ROOT/.deps/llvm/bin/clang++");
    machine_require("the processor that libc++ 22 was fetched for",
                    "$ROOT/.deps/llvm/bin/clang++ --version; test $? != 126");
    scenes_build(compiler, "library_values.cpp");
    const char *cases[] = {"lookalikes", "owners", "iterators", "corrupt", "layouts", "hashed_and_bytes"};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        comments_check(compiler, cases[i]);
}

Test(values, a_coroutine_has_its_variables)
{
    machine_require("g++ with coroutines", "echo '#include <coroutine>' | g++ -std=c++20 -E -xc++ - >/dev/null");
    for (size_t i = 0; i < COUNT_OF(CXX_COMPILERS); i++) {
        scenes_build(CXX_COMPILERS[i], "library_values.cpp");
        struct shimmed_run run = scene_run("", "coroutine");
        assert_says(run.outcome.err, "  port = 8080\n");
        if (!IS_AARCH64 || i == 0) // there clang 14 does not list it at this line
            assert_says(run.outcome.err, "  attempts = 3\n");
        assert_never_says(run.outcome.err, "_Coro");
    }
}

Test(values, an_object_outside_its_lifetime_is_not_shown_as_alive)
{
    for (size_t i = 0; i < COUNT_OF(CXX_COMPILERS); i++) {
        scenes_build(CXX_COMPILERS[i], "library_values.cpp");
        const struct report *report = scene_run("", "destroyed").report;
        cr_assert_str_eq(texts_of(report, "alive"), "vector of 1 {1};");
        cr_assert_str_eq(texts_of(report, "gone"), "");
        assert_says(texts_of(scene_run("", "half_built").report, "this"), "later = <unconstructed or corrupt set>");
        report = scene_run("", "hidden_globals").report;
        cr_assert_str_eq(texts_of(report, "config::limit"), "111;");
        cr_assert_str_eq(texts_of(report, "total"), "");
    }
}

Test(values, a_running_call_may_have_set_its_out_parameter)
{
    scenes_build("gcc", "frame_values.c");
    assert_says(scene_run("FAULTLINE_FRAMES=all", "out_parameter").outcome.err, "filled = 7 <perhaps uninitialized>");
}

Test(values, a_librarys_global_is_read_where_the_loader_has_put_it)
{
    write_file("library.c", "int level = 1;\n__thread int depth = 5;\n"
                            "int check(int *in)\n{\n    return *in + level + depth;\n}\n");
    write_file("main.c", "extern int level;\n__thread int depth = 77;\nint check(int *in);\n"
                         "int main(void)\n{\n    level = 42;\n    return check(0);\n}\n");
    must("gcc -g -shared -fPIC library.c -o libcheck.so && gcc -g main.c $PWD/libcheck.so -o main");
    const struct report *report = shimmed("./main").report;
    cr_assert_str_eq(texts_of(report, "level"), "42;");
    cr_assert_str_eq(texts_of(report, "depth"), "");
}

Test(values, each_frame_of_a_recursion_has_its_own)
{
    scenes_build("gcc", "frame_values.c");
    const struct report *report = scene_run("", "recursion").report;
    cr_assert_str_eq(texts_of(report, "left"), "0;1;2;3;");
    cr_assert_str_eq(texts_of(report, "doubled"), "0;2;4;6;");
    assert_says(excerpt_line(report_frames(report)->items[4].source, report_frames(report)->items[4].line),
                "sum = countdown(");
}

Test(values, vector_registers_are_read_live_and_from_a_core)
{
    scenes_build("gcc -O2", "frame_values.c");
    const char *json = must("gdb -q -nx -batch -ex 'run vector_registers' -ex 'gcore core' ./cases >/dev/null; "
                            "faultline core --format json core");
    struct error error;
    const struct report *reports[] = {scene_run("", "vector_registers").report,
                                      report_parse(test_arena(), json, strlen(json), &error)};
    for (size_t i = 0; i < COUNT_OF(reports); i++) {
        cr_assert_str_eq(texts_of(reports[i], "factor"), "2.5;");
        cr_assert_str_eq(texts_of(reports[i], "offset"), "0.125;");
    }
}

Test(values, an_oversized_frame_has_the_arguments_that_it_could_not_store)
{
    const char *compilers[] = {"gcc", "clang", "gcc -O2", "clang -O2"};
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        scenes_build(compilers[i], "frame_values.c");
        const struct report *report = scene_run("", "oversized_frame").report;
        // aarch64 passes a pointer to it, which unoptimised code has yet to put in its place.
        const char *triple = texts_of(report, "triple");
        cr_assert(text_equal(triple, "{first = 6, second = 7, third = 8};") ||
                      (IS_AARCH64 && text_equal(triple, "unreadable;")),
                  "%s: %s", compilers[i], triple);
        // clang 19 gives the other two no place at all.
        if (text_equal(compilers[i], "clang -O2") && text_equal(texts_of(report, "count"), "optimized-out;"))
            continue;
        cr_assert_str_eq(texts_of(report, "count"), "41;", "%s: %s", compilers[i], texts_of(report, "count"));
        assert_says(texts_of(report, "label"), "\"rows\"");
    }
}

Test(values, a_callers_variables_stay_put_while_it_has_pushed_arguments)
{
    const char *compilers[] = {"gcc -O2", "clang -O2", "clang -Os", "clang -Oz",
                               "clang -O2 -fno-asynchronous-unwind-tables"};
    const char *wanted = "{first = 11, second = 22, third = 33};";
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        scenes_build(compilers[i], "frame_values.c");
        cr_assert_str_eq(texts_of(scene_run("", "pushed_arguments").report, "kept"), wanted, "%s", compilers[i]);
        cr_assert_str_eq(texts_of(scene_run("", "pushed_arguments_and_saved_registers").report, "kept"), wanted, "%s",
                         compilers[i]);
        const char *names[] = {"pushed_arguments_in_a_realigned_frame", "fault_between_pushes_in_a_realigned_frame"};
        for (size_t name = 0; name < COUNT_OF(names); name++) {
            const char *shown = texts_of(scene_run("", names[name]).report, "kept");
            cr_assert(text_equal(shown, wanted) || text_equal(shown, "optimized-out;"), "%s: %s", compilers[i], shown);
        }
    }
}

Test(values, thread_local_variables_are_the_crashed_threads)
{
    const char *compilers[] = {"gcc", "clang -O2", "gcc -gsplit-dwarf"};
    write_file("plugin.c", "__thread int depth = 1;\nvoid plugin_run(int *out)\n{\n    *(volatile int *)&depth = 88;\n "
                           "   *out = depth;\n}\n");
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        scenes_build(compilers[i], "frame_values.c");
        must("%s -g -shared -fPIC plugin.c -o plugin.so", compilers[i]);
        cr_assert_str_eq(texts_of(scene_run("", "thread_local_variable").report, "requests"), "77;", "%s",
                         compilers[i]);
        cr_assert_str_eq(texts_of(scene_run("", "thread_local_in_a_plugin").report, "depth"), "88;", "%s",
                         compilers[i]);
    }
}

Test(values, an_entry_value_is_not_taken_across_a_cycle_of_tail_calls)
{
    scenes_build("gcc -O2", "frame_values.c");
    const char *found = texts_of(scene_run("", "tail_call_cycle").report, "left");
    cr_assert(text_starts(found, "optimized-out;") || text_starts(found, "0;"), "%s", found);
}

Test(values, a_secret_is_masked_under_its_callers_name_too)
{
    scenes_build("gcc", "frame_values.c");
    cr_assert_str_eq(texts_of(scene_run("", "secret_under_another_name").report, "typed"), "<masked>;");
    assert_never_says(must("cat reports/*"), "hunter2");
}

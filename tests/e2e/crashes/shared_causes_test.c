// Different bugs that pass through the same code must not be one cause: a project's die(), code that a library has
// made from text, and an interpreter.
#include "tests/e2e/crashes/python_cases.h"

#include <stdlib.h>
#include <string.h>

SUITE(shared_causes);

static const struct report *way_run(const char *way)
{
    const char *errors = text_starts(way, "error") ? ":$BUILD/lib/libfaultline-errors.so" : "";
    struct shimmed_run run = shimmed("LD_PRELOAD=$SHIM%s ./app %s", errors, way);
    cr_assert(run.report && run.report->culprit, "%s: %s", way, run.outcome.err);
    return run.report;
}

static void ways_check(const char *file, const char *const *compilers)
{
    struct strings marks = strings_split(test_arena(), must("grep -ho '// way: .*' $PROGRAMS/helpers/%s", file), '\n');
    cr_assert_gt(marks.count, 4);
    // Without those, an optimised helper's arguments are gone.
    bool has_entry_values = strtol(must("clang -dumpversion"), NULL, 10) > 11;
    const char **fingerprints = arena_alloc(test_arena(), marks.count * sizeof *fingerprints);
    for (size_t build = 0; build < 4; build++) {
        const char *compiler = format("%s -g -O%zu", compilers[build / 2], build % 2 * 2);
        must("cp $PROGRAMS/helpers/%s . && %s %s -o app", file, compiler, file);
        for (size_t i = 0; i + 1 < marks.count; i++) {
            const char *name = marks.items[i] + strlen("// way: "),
                       *way = format("%.*s", (int)strcspn(name, ":"), name);
            const struct report *report = way_run(way);
            cr_expect_eq(report->culprit->line, line_of(file, marks.items[i]), "%s: %s is blamed on line %d", compiler,
                         way, report->culprit->line);
            bool may_lack_message =
                build == 3 && !has_entry_values && text_starts(report->summary, "the program aborted (");
            cr_expect(may_lack_message || text_starts(report->summary, name + strlen(way) + strlen(": ")), "%s: %s",
                      compiler, report->summary);
            fingerprints[i] = build ? fingerprints[i] : report->fingerprint;
            cr_expect_str_eq(report->fingerprint, fingerprints[i], "%s: %s", compiler, way);
        }
    }
}

Test(shared_causes, a_helper_s_caller_is_blamed_in_c)
{
    ways_check("helpers.c", (const char *[]){"gcc", "clang"});
}

Test(shared_causes, a_helper_s_caller_is_blamed_in_cxx)
{
    ways_check("helpers.cpp", (const char *[]){"g++", "clang++"});
}

Test(shared_causes, a_known_failure_through_a_helper_accepts_no_other)
{
    must("cp $PROGRAMS/helpers/helpers.c . && gcc -g helpers.c -o app");
    sh("faultline run --report-dir r ./app plain; faultline triage r --write-known known");
    cr_assert_eq(sh("faultline run --known known --fail-on-crash sh -c './app plain; true'").status, 0);
    cr_assert_eq(sh("faultline run --known known --fail-on-crash sh -c './app two; true'").status, 1);
    cr_assert_eq(way_run("words_of_libc")->kind, KIND_ABORT);
}

Test(shared_causes, a_stripped_program_s_helper_is_passed_over_too)
{
    must("cp $PROGRAMS/helpers/helpers.c . && mkdir debug && gcc -g -O2 -Wl,--build-id helpers.c -o app");
    const char *with_lines = way_run("plain")->fingerprint;
    must("cp app debug && strip app");
    const char *other = way_run("words_of_libc")->fingerprint;
    const struct report *stripped = way_run("plain");
    cr_assert_str_neq(stripped->fingerprint, other);
    cr_assert_str_eq(stripped->message, "bad header");
    cr_assert_str_eq(must("faultline show --debug-dir debug --format json reports/*.json | jq -j .fingerprint"),
                     with_lines);
}

static void assert_causes(const char *folder, size_t count)
{
    cr_assert_str_eq(must("jq -r .fingerprint %s/*.json | sort -u | wc -l", folder), format("%zu\n", count), "%s",
                     sh("faultline triage %s", folder).out);
}

PYTHON_TEST(shared_causes, code_that_a_library_makes_from_text_is_not_the_user_s)
{
    write_file("site-packages/maker.py",
               "import ctypes\nexec(compile('def load(at):\\n    return "
               "ctypes.string_at(at) if at is not None else 1 / 0', '<made by maker>', 'exec'))\n");
    setenv("PYTHONPATH", "site-packages", 1);
    assert_user_frames(script_run("import maker\nmaker.load(0)\n").report, "<module>:2");
    assert_user_frames(shimmed("$PYTHON - <main.py").report, "<module>:2");
    write_file("main.py", "import maker\nmaker.load(None)\n");
    assert_says(must("$PYTHON main.py 2>&1 | faultline annotate"), "\nmain.py:2");
}

// `call` is a script that calls the function named by its argument, in node_modules/native.so.
static void interpreter_check(const char *name, const char *call)
{
    tool_require(name, format("command -v %s", name));
    write_file("node_modules/native.c", "int *volatile numbers;\nint read_first(void) { return numbers[0]; }\n"
                                        "int read_last(void) { return numbers[9]; }\n");
    write_file("script", call);
    must("cd node_modules && gcc -O1 -shared -fPIC native.c -o native.so");
    sh("for f in read_first read_last read_last; do faultline run --report-dir r %s script $f; done", name);
    cr_assert_eq(reports_in("r").count, 3);
    assert_causes("r", 2);
    assert_says(sh("faultline triage r").out, "in read_first: ");
}

Test(shared_causes, crashes_under_perl_are_told_apart)
{
    interpreter_check("perl",
                      "use DynaLoader; $library = DynaLoader::dl_load_file('./node_modules/native.so');\n"
                      "DynaLoader::dl_install_xsub('go', DynaLoader::dl_find_symbol($library, $ARGV[0])); go()");
}

Test(shared_causes, crashes_under_ruby_are_told_apart)
{
    interpreter_check("ruby", "require 'fiddle'\n"
                              "Fiddle::Function.new(Fiddle.dlopen('./node_modules/native.so')[ARGV[0]], [], 0).call\n");
    write_file("script", "require 'fiddle'\nFiddle::Function.new(Fiddle.dlopen(nil)[ARGV[0]], [1], 0).call(nil)\n");
    sh("for f in strlen atoi; do faultline run --report-dir libc ruby script $f; done");
    assert_causes("libc", 2);
}

Test(shared_causes, crashes_under_node_are_told_apart)
{
    tool_require("node", "command -v node");
    // Node calls this function of an addon as it loads it.
    write_file("addon.c", "int *volatile numbers;\nint napi_register_module_v1(void) { return numbers[INDEX]; }\n");
    must("mkdir node_modules && for i in 1 2; do gcc -shared -fPIC -DINDEX=$i addon.c -o node_modules/$i.node; done");
    sh("for i in 1 2; do faultline run --report-dir r node -e \"require('./node_modules/$i.node')\"; done");
    assert_causes("r", 2);
}

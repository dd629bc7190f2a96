// The guarded heap. tests/programs/cases/memory has what `why` makes of it. GUARD_ROUNDS sets how many seeds are tried.
#include "tests/support/harness.h"

#include <stdio.h>

SUITE(guard);

#define GUARDED "LD_PRELOAD= faultline run --guard -- "
// As on a kernel before 6.13.
#define WITHOUT_MARKERS "./deny madvise "
#define WITH_JEMALLOC "LD_PRELOAD=libjemalloc.so.2 faultline run --guard -- "

static void programs_build(void)
{
    must("cp $PROGRAMS/guard/churn.c . && gcc -g -w -pthread churn.c -o churn && gcc $PROGRAMS/why/deny.c -o deny "
         "-lseccomp");
}

static void jemalloc_require(void)
{
    tool_require("jemalloc", "test -z \"$(LD_PRELOAD=libjemalloc.so.2 /bin/true 2>&1)\"");
}

static void assert_clean(const char *command)
{
    struct shimmed_run run = shimmed("%s", command);
    cr_assert(!run.outcome.status && !run.report && !*run.outcome.err, "%s: %s%s", command, run.outcome.out,
              run.outcome.err);
}

Test(guard, a_correct_program_gets_what_each_function_promises)
{
    programs_build();
    for (int seed = 1; seed <= variable_number("GUARD_ROUNDS", 2); seed++) {
        assert_clean(format(GUARDED "./churn %d", seed));
        assert_clean(format(GUARDED WITHOUT_MARKERS "./churn %d", seed));
    }
    jemalloc_require();
    assert_clean(WITH_JEMALLOC "./churn 1");
}

static void misuse_check(const char *prefix, int seed, const char *error, const char *fact)
{
    struct shimmed_run run = shimmed("%s./churn %d %s", prefix, seed, error);
    long size = 0, offset = 0;
    cr_assert(run.report && sscanf(run.outcome.out, "%ld %ld", &size, &offset) == 2, "%d %s", seed, error);
    const struct finding *told = NULL;
    FOR_EACH (finding, &run.report->findings)
        told = !told && finding->size.is_known ? finding : told;
    const struct origin *allocated = report_origin(run.report, ROLE_ALLOCATED),
                        *freed = report_origin(run.report, ROLE_FREED);
    bool is_freed = text_among(error, "after twice");
    cr_assert(report_has_fact_word(run.report, fact) && told && told->size.value == size &&
                  (text_equal(error, "twice") || told->offset.value == offset) && allocated &&
                  allocated->culprit->line == line_of("churn.c", "// allocated") && is_freed == (freed != NULL) &&
                  (!freed || freed->culprit->line == line_of("churn.c", "// freed")),
              "%d %s: %s%s", seed, error, run.outcome.out, run.outcome.err);
}

Test(guard, each_misuse_is_told_with_its_block_and_offset)
{
    static const char *const errors[][2] = {{"after", "use-after-free"},
                                            {"past", "out-of-bounds"},
                                            {"before", "out-of-bounds"},
                                            {"twice", "double-free"},
                                            {"inner", "invalid-free"}};
    programs_build();
    for (int seed = 1; seed <= 3 * variable_number("GUARD_ROUNDS", 2); seed++)
        for (size_t i = 0; i < COUNT_OF(errors); i++)
            misuse_check(seed % 2 ? GUARDED : GUARDED WITHOUT_MARKERS, seed, errors[i][0], errors[i][1]);
    misuse_check("LD_PRELOAD= faultline-exec --guard ", 1, "after", "use-after-free");
}

Test(guard, every_operator_is_guarded_also_with_jemalloc)
{
    enum { FORMS = 8 };
    jemalloc_require();
    must("g++ -std=c++17 -g $PROGRAMS/guard/operators.cpp -o operators");
    const char *const prefixes[] = {GUARDED, WITH_JEMALLOC};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        assert_clean(format("%s./operators", prefixes[i]));
        for (int form = 1; form <= FORMS; form++) {
            const struct report *report = shimmed("%s./operators %d", prefixes[i], form).report;
            cr_assert(report && report->kind == KIND_USE_AFTER_FREE, "%sform %d", prefixes[i], form);
        }
    }
}

Test(guard, the_result_says_how_much_was_guarded)
{
    write_file("many.c", "#include <stdlib.h>\nint main(void) { for (int i = 0; i < 100000; i++) free(malloc(8)); }\n");
    must("gcc -fno-builtin many.c -o many && gcc -fno-builtin $PROGRAMS/guard/own_malloc.c -o own");
    assert_says(
        must("faultline run --guard --format json ./many | jq -c '.guard | [.allocated, .guarded / 10000 | floor]'"),
        "[100000,2]");
    assert_says(must("script -qec 'faultline run --guard ./many' /dev/null"), " of 100,000 blocks");
    assert_says(must("script -qec 'faultline-exec --guard ./many' /dev/null"), " of its 100000 blocks guarded");
    assert_says(must("faultline run --guard --format markdown ./own"), "could not guard 1 program");
    assert_clean(GUARDED "./own");
}

Test(guard, limits_filters_and_libcs_own_free_work_as_without_it)
{
    static const char *const ways[] = {"libc", "limit", "lock", "filter"};
    must("gcc -fno-builtin $PROGRAMS/guard/habits.c -o habits -lseccomp -ldl");
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        if (sh("./habits %s", ways[i]).status == 0) // larger pages may not fit under the limit on locked memory
            assert_clean(format(GUARDED "./habits %s", ways[i]));
        else
            cr_assert_str_eq(ways[i], "lock");
    assert_clean(GUARDED "sh -c 'ulimit -v 300000; exec ./habits libc'");
}

Test(guard, it_sees_pythons_small_objects)
{
    write_file("main.py",
               "import ctypes\ntext = bytes(range(40))\naddress = id(text)\ndel text\nctypes.string_at(address, 8)\n");
    const struct report *report = shimmed(GUARDED "python3 -S main.py").report;
    cr_assert(report && report->kind == KIND_USE_AFTER_FREE && report->culprit->line == 5);
}

Test(guard, why_needs_neither_ptrace_nor_fixed_addresses)
{
    programs_build();
    must("cp $PROGRAMS/cases/memory/stale_write_hits_a_new_owner.c app.c && gcc -g app.c -o app");
    struct shimmed_run run = shimmed("LD_PRELOAD= ./deny personality ./deny ptrace faultline why ./app");
    const struct origin *stored = run.report ? report_origin(run.report, ROLE_STORED) : NULL;
    cr_assert(stored && stored->culprit->line == line_of("app.c", "ORIGIN stored"), "%s", run.outcome.err);
    assert_says(run.outcome.err, "The cause, caught");
    assert_never_says(must("cat reports/*.json"), "clues");
}

Test(guard, why_finds_the_line_of_a_write_into_padding_and_a_read_before_a_block)
{
    write_file("app.c", "#include <stdlib.h>\nint main(int count, char **words) { volatile char *name = malloc(13);\n"
                        "if (count > 1) name[13] = 0;\nelse count = name[-1];\nfree((void *)name); }\n");
    must("gcc -g -w app.c -o app");
    assert_says(shimmed(GUARDED "./app write").outcome.err,
                "To find the cause: faultline why --guard -- ./app write\n");
    const struct report *report = shimmed("LD_PRELOAD= faultline why --guard ./app write").report;
    cr_assert_eq(report_origin(report, ROLE_STORED)->culprit->line, 3);
    report = shimmed("LD_PRELOAD= faultline why --guard ./app").report;
    cr_assert(report && report->kind == KIND_OUT_OF_BOUNDS && report->culprit->line == 4);

    write_file("app.c", "#include <stdlib.h>\nint main(void) { volatile char *names[2];\n"
                        "for (int i = 0; i < 2; i++) names[i] = calloc(1, 10);\nnames[0][10];\n"
                        "names[1][10] = 1;\nfree((void *)names[1]); }\n");
    must("gcc -g -w app.c -o app");
    report = shimmed("LD_PRELOAD= faultline why --guard ./app").report;
    cr_assert(!report_origin(report, ROLE_READ) && report_origin(report, ROLE_STORED)->culprit->line == 5);
}

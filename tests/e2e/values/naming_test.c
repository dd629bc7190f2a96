// NAMING_PROGRAMS=N runs N programs of each language, starting from NAMING_SEED, and prints the rates.
// NAMING_MISSES=1 lists what was not found, and NAMING_KEEP names a folder for the programs.
#include "tests/e2e/values/naming_generator.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

SUITE(naming);

enum { CASES = 40 };

struct build {
    const char *compiler;
    bool has_source;
    double named, produced; // percent, as docs/reference/figures.md has them
    int programs;
};

struct tally {
    int crashes, named, wrong_names, wrong_trails, with_producer, produced, unprovable;
};

// One place has several spellings, such as p[0].m and p->m, or a getter and its member. This keeps what they share.
static const char *steps_of(const char *expression)
{
    static const char *const synonyms[][2] = {
        {"i + 1", "2"}, {"front", "0"}, {"back", "3"}, {"_()", ""}, {"[0].", "."}};
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        expression = text_replace(test_arena(), expression, synonyms[i][0], synonyms[i][1]);
    struct buffer steps = buffer_in(test_arena());
    for (const char *at = expression; *at;) {
        size_t length = 0;
        while (is_identifier_byte(at[length]))
            length++;
        const char *word = format("%.*s", (int)length, at);
        if (length && !text_among(word, "at value get this RAW"))
            buffer_printf(&steps, "%s ", text_equal(word, "i") ? "1" : text_equal(word, "n") ? "2" : word);
        if (text_starts(at, "(...)"))
            buffer_add(&steps, "*");
        at += length ? length : 1;
    }
    return steps.text;
}

static bool names_agree(const char *found, const char *expected)
{
    return found && expected && text_equal(steps_of(found), steps_of(expected));
}

// Without the source, a call's arguments may be written "...". That is true, but does not count as the name.
static bool name_is_true(const char *found, const struct generated_case *expected)
{
    return fnmatch(steps_of(found), steps_of(expected->expression), 0) == 0 ||
           names_agree(found, expected->other_expression);
}

static bool is_producers_name(const char *found, const struct generated_case *expected)
{
    if (text_among(expected->producer, "NULL 0"))
        return text_among(found, "NULL 0");
    return expected->producer && fnmatch(format("*%s*", steps_of(found)), steps_of(expected->producer), 0) == 0;
}

static bool step_is_true(const struct trail_step *step, const struct generated_case *expected)
{
    if ((step->line >= expected->first_line && step->line <= expected->last_line) ||
        step->line == expected->storing_line)
        return true;
    FOR_EACH (passed, &expected->way)
        if (passed->line == step->line)
            return !step->expression || text_contains(passed->names, format("|%s|", step->expression)) ||
                   is_producers_name(step->expression, expected);
    return false;
}

static bool trail_is_true(const struct report *report, const struct generated_case *expected)
{
    FOR_EACH (step, &report->trail)
        if (step > report->trail.items && !step_is_true(step, expected))
            return false;
    const struct origin *produced = report_origin(report, ROLE_PRODUCED);
    int line = produced ? produced->culprit->line : 0;
    bool is_in_statement =
        (line >= expected->first_line && line <= expected->last_line) || line == expected->storing_line;
    return !produced || (expected->producing_line ? line == expected->producing_line : is_in_statement);
}

// An optimiser may move the access into a caller, or merge it with the line that made the value.
static bool is_name_on_the_way(const char *found, const struct generated_case *expected)
{
    FOR_EACH (passed, &expected->way)
        if (text_contains(passed->names, format("|%s|", found)))
            return true;
    return is_producers_name(found, expected);
}

static void report_judge(const struct report *report, const struct generated_case *expected, const char *label,
                         struct tally *tally)
{
    bool is_named = names_agree(report->expression, expected->expression) ||
                    names_agree(report->expression, expected->other_expression);
    bool is_misnamed = report->expression && !is_named && !name_is_true(report->expression, expected) &&
                       !is_name_on_the_way(report->expression, expected);
    bool is_misled = !trail_is_true(report, expected);
    bool has_producer = expected->producing_line && !expected->is_unprovable;
    bool is_produced = report_origin(report, ROLE_PRODUCED) && !is_misled;
    tally->crashes++;
    tally->named += is_named;
    tally->wrong_names += is_misnamed;
    tally->wrong_trails += is_misled;
    tally->with_producer += has_producer;
    tally->produced += has_producer && is_produced;
    tally->unprovable += expected->is_unprovable && expected->producing_line;
    const char *verdict = is_misnamed ? "WRONG NAME" : is_misled ? "WRONG TRAIL" : NULL;
    if (!verdict && getenv("NAMING_MISSES"))
        verdict = !is_named ? "unnamed" : has_producer && !is_produced ? "no producer" : NULL;
    if (verdict)
        fprintf(stderr, "%s: %s: %s from line %d, not \"%s\", in\n    %s\n", verdict, label, expected->expression,
                expected->producing_line, report->summary, expected->statement);
}

static void program_check(const struct build *build, int seed, bool is_cxx, struct tally *tally)
{
    struct generated_program program = program_generate((uint64_t)seed * 2 + is_cxx, CASES, is_cxx);
    const char *file = format("%d.%s", seed, is_cxx ? "cpp" : "c");
    write_file(file, program.source);
    if (getenv("NAMING_KEEP"))
        write_file(format("%s/%s", getenv("NAMING_KEEP"), file), program.source);
    must("%s -g -w %s -o cases %s", build->compiler, file, is_cxx ? "-std=c++17 -lstdc++" : "");
    if (!build->has_source)
        must("rm %s", file);
    must("rm -rf reports; for n in $(seq 0 %d); do FAULTLINE_REPORT_DIR=$PWD/reports LD_PRELOAD=$SHIM ./cases $n; "
         "done 2>/dev/null; true",
         CASES - 1);
    struct reports reports = reports_in("reports");
    // The optimiser may drop an access whose value is not needed.
    cr_assert_geq(reports.count, CASES * 3 / 4, "%zu cases of %s crashed", reports.count, file);
    FOR_EACH (report, &reports) {
        long number = strtol((*report)->process.argv.items[1], NULL, 10);
        report_judge(*report, &program.cases.items[number], format("%s %s, case %ld", build->compiler, file, number),
                     tally);
    }
}

static void naming_check(struct build build)
{
    struct tally tally = {0};
    int first = variable_number("NAMING_SEED", 1);
    for (int seed = first; seed < first + variable_number("NAMING_PROGRAMS", build.programs); seed++) {
        program_check(&build, seed, false, &tally);
        program_check(&build, seed, true, &tally);
    }
    if (getenv("NAMING_PROGRAMS"))
        fprintf(stderr, "%s%s: %d of %d named, %d wrongly; %d of %d producers, %d wrong trails; %d unprovable\n",
                build.compiler, build.has_source ? "" : " without source", tally.named, tally.crashes,
                tally.wrong_names, tally.produced, tally.with_producer, tally.wrong_trails, tally.unprovable);
    cr_assert_eq(tally.wrong_names + tally.wrong_trails, 0);
    assert_rate("named", tally.named, tally.crashes, build.named);
    assert_rate("producers", tally.produced, tally.with_producer, build.produced);
}

Test(naming, gcc_unoptimised)
{
    naming_check((struct build){"gcc -O0", true, 99, 99, 1});
}

Test(naming, clang_unoptimised)
{
    naming_check((struct build){"clang -O0", true, 99, 97, 1});
}

Test(naming, gcc_optimised)
{
    naming_check((struct build){"gcc -O2", true, 88, 74, 3});
}

// Its fourteen programs take an emulated machine more than the usual time.
Test(naming, clang_optimised, .timeout = 600)
{
    naming_check((struct build){"clang -O2", true, 95, 78, 7});
}

Test(naming, gcc_without_source)
{
    naming_check((struct build){"gcc -O0", false, 95, 99, 1});
}

Test(naming, clang_without_source)
{
    naming_check((struct build){"clang -O0", false, 95, 97, 1});
}

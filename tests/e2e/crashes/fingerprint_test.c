#include "tests/support/harness.h"

SUITE(fingerprint_stability);

// Each row is one bug, reached in two ways.
static const char *const bugs[][2] = {
    {"twin 1", "twin 1"},         {"twin 2", "twin 3"},        {"scale 0", "scale 1"},     {"descend 0", "descend 500"},
    {"overflow 0", "overflow 1"}, {"refuse 7", "refuse 4711"}, {"closure 1", "closure 2"}, {"assert 1", "assert 2"},
};

Test(fingerprint_stability, one_for_each_bug_whatever_the_build_or_the_way_there)
{
    const char *builds[] = {"g++ -O0", "g++ -O2", "clang++ -O0", "clang++ -O2", "g++ -Os -no-pie -gdwarf-4"};
    struct strings seen = {0};
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        // Another folder each time, with the lines shifted and indented anew.
        must("mkdir in%zu && cd in%zu && sed 's|^ *sink|%s&|; s|    | %*s|' $PROGRAMS/triage/bugs.cpp >bugs.cpp && "
             "%s -g bugs.cpp -o bugs%zu",
             i, i, i % 2 ? "// a remark\\n\\n" : "", (int)i, "", builds[i], i);
        for (size_t bug = 0; bug < COUNT_OF(bugs); bug++) {
            for (size_t way = 0; way < 2; way++) {
                struct shimmed_run run = shimmed("prlimit --stack=500000 in%zu/bugs%zu %s", i, i, bugs[bug][way]);
                cr_assert_not_null(run.report, "%s: %s", builds[i], bugs[bug][way]);
                if (seen.count == bug) {
                    cr_assert_not(strings_contain(&seen, run.report->fingerprint), "%s", run.outcome.err);
                    VECTOR_PUSH(test_arena(), &seen, run.report->fingerprint);
                }
                cr_expect_str_eq(run.report->fingerprint, seen.items[bug], "%s: %s\n%s", builds[i], bugs[bug][way],
                                 run.outcome.err);
            }
        }
    }
}

// The example in docs/reference/fingerprints.md.
Test(fingerprint_stability, a_real_crash_has_the_documented_value)
{
    write_file("app.c", "int *volatile nowhere;\nint main(void)\n{\n    return *nowhere; // oops\n}\n");
    must("gcc -g app.c -o app");
    cr_assert_str_eq(shimmed("./app").report->fingerprint, "1f496b168cd38975");
}

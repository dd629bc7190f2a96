// C++ exceptions that something catches, under --errors.
#include "tests/support/harness.h"

#include <stdlib.h>
#include <unistd.h>

SUITE(cxx_exceptions);

static int marked_line(const char *mark)
{
    return line_of(format("%s/caught/prices.hpp", getenv("PROGRAMS")), mark);
}

// Each framework's suite has the same tests. `green` selects those that expect or handle their exceptions.
static void suite_check(const char *name, const char *flags, const char *green, const char *separator)
{
    must("g++ -g $PROGRAMS/caught/%s_suite.cpp %s -o suite", name, flags);
    struct outcome plain = sh("./suite | sed 's/[0-9]* ms//; /seeded/d'"),
                   watched = sh("faultline run --errors --report-dir red ./suite | sed 's/[0-9]* ms//; /seeded/d'");
    cr_assert_str_eq(watched.out, plain.out);
    assert_says(watched.err, "faultline: 3 errors, 2 causes");
    assert_says(watched.err, format("2x prices.hpp:%d std::out_of_range: map::at: Red%sEscapes, Red%sEscapesAgain\n",
                                    marked_line("// MISSING"), separator, separator));
    assert_says(watched.err, format("1x prices.hpp:%d std::runtime_error: no such shelf: Red%sInAssertion\n",
                                    marked_line("// SHELF"), separator));
    assert_says(watched.err, "item = \"coffee\"");
    cr_assert_eq(reports_in("red").count, 3);
    const char *alone = preload_without_reporter();
    struct outcome quiet = sh("%s ./suite %s", alone, green);
    cr_assert_eq(quiet.status, 0);
    assert_never_says(quiet.err, "faultline");
    assert_says(sh("%s ./suite", alone).err, "errors are not annotated");
}

Test(cxx_exceptions, googletest)
{
    suite_check("googletest", "-lgtest -lgtest_main -pthread", "--gtest_filter='Green.*'", ".");
    struct outcome capped = sh("faultline run --errors --max-errors 1 ./suite");
    assert_says(capped.err, "faultline: 2 errors, 1 cause");
    assert_says(capped.err, "faultline: counted 1 more exception past the limit on errors");
    struct outcome alone = sh("FAULTLINE_MAX_ERRORS=1 faultline-exec --errors ./suite");
    assert_says(alone.err, "reported an error: exception in Red.Escapes\n");
    assert_says(alone.err, "happened 2 times\nfaultline: counted 1 more exception");
}

Test(cxx_exceptions, one_that_is_kept_counts_for_each_test_that_it_fails)
{
    write_file(
        "suite.cpp",
        "#include <gtest/gtest.h>\n"
        "std::exception_ptr kept = [] { try { std::stoi(\"x\"); } catch (...) { return std::current_exception(); } "
        "throw; }();\n"
        "TEST(Kept, One) { std::rethrow_exception(kept); }\nTEST(Kept, Two) { std::rethrow_exception(kept); }\n");
    assert_says(sh("g++ -g suite.cpp -lgtest -lgtest_main -pthread && faultline run --errors ./a.out").err,
                "2x suite.cpp:2 std::invalid_argument");
}

Test(cxx_exceptions, catch2)
{
    bool is_version_2 = access("/usr/include/catch2/catch.hpp", F_OK) == 0;
    suite_check("catch2", is_version_2 ? "" : "-lCatch2Main -lCatch2", "'Green.*'", ".");
}

Test(cxx_exceptions, doctest)
{
    suite_check("doctest", "", "'--test-case=Green.*'", ".");
}

Test(cxx_exceptions, boost_test)
{
    suite_check("boost", "-lboost_unit_test_framework", "--run_test=Green", "/");
}

static void mains_check(const char *compiler)
{
    static const char *const mains[] = {
        "CAUSE_RETURNS",  "CAUSE_STATUS_STAYS", "CAUSE_IN_LOOP", "CAUSE_EXITS",   "CAUSE_WITH_INNER_HANDLER",
        "FALLBACK_FAILS", "DEFAULT_THEN_FAILS", "ALWAYS_FAILS",  "FAILED_BEFORE", "TRIES_AGAIN"};
    for (size_t i = 0; i < COUNT_OF(mains); i++) {
        struct outcome outcome =
            sh("%s -g -D%s $PROGRAMS/caught/mains.cpp -o app && faultline-exec --errors ./app", compiler, mains[i]);
        cr_assert_eq(outcome.status, 3, "%s: %s", mains[i], outcome.err);
        cr_assert_eq(text_contains(outcome.err, "faultline"), text_starts(mains[i], "CAUSE"), "%s: %s", mains[i],
                     outcome.err);
        if (text_equal(mains[i], "CAUSE_EXITS"))
            assert_says(outcome.err, "in order: shop_error: there is no coffee in this shop, and never was");
        else if (text_starts(mains[i], "CAUSE"))
            assert_says(outcome.err, format("prices.hpp:%d:", marked_line("// COUNT")));
    }
}

Test(cxx_exceptions, one_that_main_catches_counts_only_if_it_decides_the_status)
{
    mains_check("g++ -O0");
}

Test(cxx_exceptions, so_it_is_in_optimised_code)
{
    mains_check("clang++ -O2");
}

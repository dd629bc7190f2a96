// Real test runners and frameworks under faultline run.
#include "tests/support/harness.h"

#include <string.h>
#include <unistd.h>

SUITE(runners);

static const char *const store_tests[] = {"width_plain",   "width_empty", "width_rows", "width_null",
                                          "report_thread", "price_flat",  "price_last", "checkout_single",
                                          "transfer",      "settings"};

// Both runners get the same programs, so that they are built once.
static void store_build(void)
{
    must("cp $PROGRAMS/triage/suite/* . && g++ -g -shared -fPIC store.cpp -o libstore.so -lsqlite3 && "
         "g++ -g tests.cpp -o tests $PWD/libstore.so && g++ -g1 death_test.cpp -o death_test -lgtest -lgtest_main");
    const char *script = "./tests export_script 2>/dev/null || exit 1";
    const char *ctest = format("add_test(export_script sh -c \"%s\")\nadd_test(death ./death_test)\n", script);
    const char *meson = format("project('store')\ntest('death', find_program('death_test'))\n"
                               "test('export_script', find_program('sh'), args: ['-c', '%s'], "
                               "workdir: meson.current_source_dir())\n",
                               script);
    for (size_t i = 0; i < COUNT_OF(store_tests); i++) {
        const char *name = store_tests[i];
        int limit = text_equal(name, "transfer") ? 4 : 100;
        ctest = format("%sadd_test(%s ./tests %s)\nset_tests_properties(%s PROPERTIES TIMEOUT %d)\n", ctest, name, name,
                       name, limit);
        meson = format("%stest('%s', find_program('tests'), args: '%s', timeout: %d)\n", meson, name, name, limit);
    }
    write_file("CTestTestfile.cmake", ctest);
    write_file("meson.build", meson);
    must("meson setup --backend=ninja build");
}

Test(runners, ctest_and_meson_give_four_causes_and_keep_their_own_results)
{
    store_build();
    const char *runners[][2] = {
        {"ctest", "grep -E '^\\s+[0-9]+ - |tests passed'"},
        {"meson test --no-rebuild -C build", "grep -E '^(Ok|Fail|Timeout):'"},
    };
    const char *causes[][3] = {
        {"3x", "reason A", "strlen faulted on a NULL argument: "},
        {"2x", "reason B", "uncaught std::out_of_range from vector::at: "},
        {"1x", "opposite lock order", "deadlock, 2 threads each hold the other's mutex: transfer\n"},
        {"1x", "std::exit(1)", "exit 1 after fopen(\"fixtures/store.ini\") failed with ENOENT: settings\n"},
    };
    for (size_t i = 0; i < COUNT_OF(runners); i++) {
        struct outcome alone = sh("%s >alone", runners[i][0]);
        struct outcome watched = sh("faultline run --errors --hang-after 1 -- %s >watched", runners[i][0]);
        cr_assert_eq(watched.status, alone.status);
        cr_assert_str_eq(must("%s watched", runners[i][1]), must("%s alone", runners[i][1]));
        assert_says(watched.err, "\nfaultline: 5 crashes, 1 hang, 1 error, 4 causes\n");
        for (size_t j = 0; j < COUNT_OF(causes); j++)
            assert_says(watched.err,
                        format("\n%s store.cpp:%d %s", causes[j][0], line_of("store.cpp", causes[j][1]), causes[j][2]));
    }
}

static const char *rerun_of(const char *text)
{
    assert_says(text, "\nRerun: ");
    const char *line = strstr(text, "\nRerun: ") + strlen("\nRerun: ");
    return format("%.*s", (int)strcspn(line, "\n"), line);
}

Test(runners, googletest_names_the_test_and_its_death_tests_are_no_causes)
{
    write_file("cart.cpp", "#include <gtest/gtest.h>\nint *volatile p;\n"
                           "TEST(Cart, Dies) { EXPECT_DEATH(*p = 1, \"^$\"); }\n"
                           "TEST(Cart, Exits) { EXPECT_EXIT(exit(3), testing::ExitedWithCode(3), \"\"); }\n"
                           "struct Sizes : testing::TestWithParam<int> {};\n"
                           "TEST_P(Sizes, Fit) { if (GetParam()) *p = 3; }\n"
                           "INSTANTIATE_TEST_SUITE_P(Small, Sizes, testing::Values(0, 1));\n");
    must("g++ -g cart.cpp -o cart -lgtest -lgtest_main");
    const char *styles[] = {"fast", "threadsafe"};
    for (size_t i = 0; i < COUNT_OF(styles); i++) {
        struct outcome outcome = sh("faultline run --errors ./cart --gtest_death_test_style=%s", styles[i]);
        assert_says(outcome.out, "OK ] Cart.Dies");
        assert_says(outcome.err, "\ncart.cpp:6:");
        cr_assert(text_ends(outcome.err, "\nTest: Small/Sizes.Fit/1\n"), "%s", outcome.err);
        assert_says(sh("%s", rerun_of(outcome.err)).out, "Running 1 test ");
    }
}

Test(runners, criterion_names_the_test_and_asked_for_endings_are_no_causes)
{
    write_file("cart.c", "#include <criterion/criterion.h>\n#include <signal.h>\n#include <unistd.h>\n"
                         "int *volatile p;\n"
                         "Test(cart, wanted, .signal = SIGSEGV) { *p = 1; }\n"
                         "Test(cart, exits, .exit_code = 3) { exit(3); }\n"
                         "Test(cart, other, .signal = SIGABRT) { *p = 2; }\n"
                         "Test(cart, slow, .timeout = 3) { pause(); }\n");
    must("gcc -g cart.c -o cart -lcriterion");
    const char *text = sh("faultline run --errors --hang-after 1 ./cart").err;
    assert_says(text,
                "1 crash, 1 hang, 2 causes\n1x cart.c:7 p is NULL: cart::other\n1x cart.c:8 still waiting in pause");
    assert_says(text, " s: cart::slow\n");
    assert_says(sh("%s", rerun_of(text)).err, "Tested: 1 | Passing: 0");
}

Test(runners, catch2_names_the_test)
{
    bool is_version_2 = access("/usr/include/catch2/catch.hpp", F_OK) == 0;
    write_file("cart.cpp",
               format("#define CATCH_CONFIG_MAIN\n#include <catch2/%s.hpp>\nint *volatile p;\n"
                      "TEST_CASE(\"passes\") {}\nTEST_CASE(\"an empty cart\") { SECTION(\"s\") { *p = 3; } }\n",
                      is_version_2 ? "catch" : "catch_test_macros"));
    must("clang++ -gline-tables-only cart.cpp -o cart %s", is_version_2 ? "" : "-lCatch2Main -lCatch2");
    const char *text = sh("faultline run ./cart").err;
    assert_says(text, "\ncart.cpp:5:");
    assert_says(text, ": an empty cart\n");
}

Test(runners, pytest_names_the_test)
{
    write_file("native.c", "int *volatile p;\nint total(void) { return *p; }\n");
    write_file("test_cart.py", "import ctypes\ndef test_total() -> None: ctypes.CDLL('./native.so').total()\n");
    must("gcc -g -shared -fPIC native.c -o native.so");
    assert_says(sh("faultline run pytest-3 -q").err, "\nTest: test_cart.py::test_total\n");
}

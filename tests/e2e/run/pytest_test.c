// Exceptions that fail pytest's tests: live under --errors, and in its log.
#include "tests/support/harness.h"

#include <string.h>

SUITE(pytest);

#define PYTEST "/usr/bin/python3 -m pytest -p no:cacheprovider "

static void suite_copy(void)
{
    must("cp $PROGRAMS/caught/*settings.py .");
}

static void causes_check(const char *printed)
{
    assert_says(printed, "faultline: 5 errors, 3 causes");
    assert_says(printed, format("\n3x settings.py:%d JSONDecodeError: ", line_of("settings.py", "# LOAD")));
    assert_says(printed, "test_settings.py::test_with_fixture (setup)");
    assert_says(printed, format("\n1x settings.py:%d ValueError: no port: test_settings.py::TestPort::test_missing\n",
                                line_of("settings.py", "# PORT")));
    assert_says(printed, format("\n1x settings.py:%d AssertionError: empty: ", line_of("settings.py", "# SIZE")));
    assert_says(printed, "faultline: left 3 failed assertions to the test runner\n");
    assert_never_says(printed, "test_green");
}

Test(pytest, red_tests_are_grouped_by_cause_and_print_what_they_did)
{
    suite_copy();
    const char *steady = "| sed -E 's/0x[0-9a-f]+|in [0-9.]+s//g'";
    struct outcome outcome = sh("faultline run --errors --format json --output run.json " PYTEST "%s", steady);
    cr_assert_str_eq(outcome.out, sh(PYTEST "%s", steady).out);
    causes_check(outcome.err);
    cr_assert_str_eq(must("jq -c .counted run.json"), "{\"assertions\":3,\"exceptions\":0}\n");
    causes_check(sh("faultline run --errors " PYTEST "-n 2").err);
}

Test(pytest, a_cause_names_each_type_that_its_line_has_raised)
{
    write_file("test_it.py", "def ratio(a, b):\n    return a / b\ndef test_zero():\n    ratio(1, 0)\n"
                             "def test_text():\n    ratio(1, '2')\n");
    assert_says(sh("faultline run --errors -- " PYTEST).err, "\n2x test_it.py:2 TypeError or ZeroDivisionError: ");
}

Test(pytest, a_green_run_asks_no_reporter)
{
    suite_copy();
    const char *command = format("%s " PYTEST, preload_without_reporter());
    cr_assert_str_eq(sh("%s -k green", command).err, "");
    assert_says(sh("%s -k test_size", command).err, "errors are not annotated");
}

Test(pytest, a_failure_that_is_tried_again_is_no_cause)
{
    write_file("conftest.py",
               "from _pytest.runner import runtestprotocol\n"
               "def pytest_runtest_protocol(item, nextitem):\n"
               "    for attempt in range(2):\n"
               "        for report in runtestprotocol(item, nextitem=nextitem, log=False):\n"
               "            report.outcome = 'rerun' if report.failed and not attempt else report.outcome\n"
               "            item.ihook.pytest_runtest_logreport(report=report)\n"
               "    return True\n");
    write_file("test_flaky.py", "tries = [1, 0]\ndef test_flaky():\n    1 / tries.pop()\ndef test_red():\n    [][0]\n");
    assert_says(sh("faultline run --errors " PYTEST).err, "1 error, 1 cause\n1x test_flaky.py:5 IndexError");
}

Test(pytest, a_module_that_cannot_be_imported_is_a_cause)
{
    write_file("test_broken.py", "import helper\n");
    write_file("helper.py", "import os\nimport missing\n");
    assert_says(sh("faultline run --errors " PYTEST).err, "1x helper.py:2 ModuleNotFoundError");
}

Test(pytest, an_exception_in_a_docstring_s_example_is_a_cause)
{
    write_file("halves.py",
               "def half(number):\n    '''\n    >>> half('a')\n    >>> half(2)\n    '''\n    return number / 2\n");
    assert_says(sh("faultline run --errors " PYTEST "--doctest-modules").err, "1x halves.py:6 TypeError");
}

static const char *rerun_line(const char *printed)
{
    const char *start = strstr(printed, "Rerun: ");
    cr_assert_not_null(start, "%s", printed);
    start += strlen("Rerun: ");
    return arena_strndup(test_arena(), start, strcspn(start, "\n"));
}

Test(pytest, the_rerun_line_works_when_pasted)
{
    write_file(
        "near.py",
        "import os\ndef check():\n    return {'a b/2': None}[os.environ['MODE'] + '/' + os.environ['LEVEL']][0]\n");
    write_file("src/far.py", "");
    write_file("tests/test_near.py",
               "import far, near\ndef test_other():\n    pass\ndef test_near():\n    near.check()\n");
    const char *line = rerun_line(sh("MODE='a b' API_TOKEN=tr0ub4dor9 faultline run --errors --report-dir reports "
                                     "-- env PYTHONPATH=src LEVEL=2 " PYTEST "tests; true")
                                      .err);
    assert_never_says(line, "tr0ub4dor9");
    assert_says(line, "# fill in what is masked");
    struct outcome again = sh("%s", line);
    assert_says(again.err, "1x near.py:3 TypeError");
    assert_says(again.out, "collected 1 item\n");
    must("faultline export --format otlp --output exported reports && ! grep -r 'LEVEL=' exported");
}

Test(pytest, the_rerun_line_has_no_exported_variable)
{
    write_file("main.py", "1 / 0\n");
    const char *printed = sh("env -i PATH=$PATH bash -c 'export GH_PAT=quartz SLACK_WEBHOOK=quartz A=quartz; "
                             "LEVEL=2 timeout 60 faultline run --errors /usr/bin/python3 main.py; true'")
                              .err;
    assert_says(printed, "Rerun: ");
    assert_never_says(printed, "quartz");
    printed =
        sh("export SHELL GH_PAT=quartz; LEVEL=2 timeout 60 faultline run --errors /usr/bin/python3 main.py; true").err;
    assert_says(printed, "Rerun: LEVEL=2 faultline run");
}

Test(pytest, annotate_reads_long_and_short_tracebacks)
{
    suite_copy();
    must("faultline run --errors --report-dir live " PYTEST "|| true");
    const char *places = "jq -r '[.fingerprint, .culprit.function, .culprit.line] | @tsv' %s/*.json | sort";
    for (const char *const *style = (const char *const[]){"auto", "long", "short", NULL}; *style; style++) {
        const char *log =
            sh(PYTEST "--tb=%s | sed 's/^/[job] /' | faultline annotate --report-dir %s", *style, *style).out;
        cr_assert_str_eq(must("%s", text_replace(test_arena(), places, "%s", *style)),
                         must("%s", text_replace(test_arena(), places, "%s", "live")));
        assert_says(log, format("settings.py:%d: it followed KeyError: 'port'", line_of("settings.py", "# KEY")));
    }
}

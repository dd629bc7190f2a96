// annotate, on what Python really prints.
#include "tests/e2e/crashes/python_cases.h"

SUITE(python_logs);

static const char PARSER[] = "import json\ndef parse(text):\n    return 1 + json.loads(text)\ndef load():\n"
                             "    try:\n        parse('{')\n    except ValueError as error:\n"
                             "        raise KeyError('port') from error\nload()\n";

// The log must pass through whole.
static struct reports annotated(void)
{
    must("rm -rf found && faultline annotate --report-dir found log >out && ! diff log out | grep '^<'");
    return reports_in("found");
}

static const struct report *logged_report(const char *source, const char *filter)
{
    write_file("main.py", source);
    sh("$PYTHON -X faulthandler main.py 2>&1 | %s >log", filter);
    struct reports reports = annotated();
    cr_assert_eq(reports.count, 1, "%s", read_file("out"));
    return reports.items[0];
}

PYTHON_TEST(python_logs, a_traceback_leads_with_the_user_s_frame)
{
    const struct report *report = logged_report(text_replace(test_arena(), PARSER, "\nload()", "\nparse('{')"), "cat");
    assert_user_frames(report, "parse:3 <module>:9");
    cr_assert_str_eq(report->exception_type, "json.decoder.JSONDecodeError");
    assert_says(read_file("out"), "\nmain.py:3: in parse: json.decoder.JSONDecodeError: Expecting");
    assert_says(read_file("out"), "... 3 frames in json\n");
    if (python_minor() >= 11)
        cr_assert(report->source->mark_column == 16 && report->source->mark_length == 16, "%s", read_file("out"));
}

PYTHON_TEST(python_logs, a_chain_is_one_report_behind_any_prefix)
{
    const char *filters[] = {"cat", "sed 's/^/2031-01-02T03:04:05Z job | /; s/$/\\r/'"};
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        const struct report *report = logged_report(PARSER, filters[i]);
        assert_user_frames(report, "load:8 <module>:9");
        cr_assert_str_eq(report->summary, "KeyError: 'port'");
        assert_says(read_file("out"), "\nmain.py:3: it followed ");
        assert_says(read_file("out"), "(char 1), raised here, in parse\n");
    }
}

PYTHON_TEST(python_logs, the_log_s_own_line_is_shown_where_the_file_differs)
{
    const char *fingerprint = logged_report(PARSER, "cat")->fingerprint;
    must("sed -i 1d main.py");
    const struct report *report = annotated().items[0];
    cr_assert_str_eq(report_culprit_text(report), "raise KeyError('port') from error");
    cr_assert_str_eq(report->fingerprint, fingerprint);
}

PYTHON_TEST(python_logs, a_long_recursion_keeps_its_innermost_frame)
{
    const struct report *report = logged_report(
        "def ping(n):\n    return pong(n - 1) // n\ndef pong(n):\n    return ping(n) if n else [][0]\nping(400)\n",
        "cat");
    cr_assert_eq(report->culprit->line, 4);
    int64_t calls = 0;
    FOR_EACH (frame, report_frames(report))
        calls += frame_weight(frame);
    cr_assert_eq(calls, 801);
}

PYTHON_TEST(python_logs, a_faulthandler_dump_has_its_signal_and_thread)
{
    const struct report *report = logged_report("import ctypes, threading\ndef load():\n    ctypes.string_at(0)\n"
                                                "worker = threading.Timer(0.1, load)\nworker.start()\nworker.join()\n",
                                                "cat");
    assert_user_frames(report, "load:3");
    cr_assert_str_eq(report->signal->name, "SIGSEGV");
    report = logged_report(
        "import faulthandler, time\nfaulthandler.dump_traceback_later(0.1, exit=True)\ntime.sleep(60)\n", "cat");
    assert_user_frames(report, "<module>:3");
    cr_assert_null(report->signal);
}

Test(python_logs, what_only_looks_like_a_traceback_passes_untouched)
{
    write_file("log", "Traceback (most recent call last):\nall is well\nTraceback (most recent call last):\n"
                      "  File \"main.py\", line 1, in <module>\n    work()\nFatal Python error: none\n");
    cr_assert_eq(annotated().count, 0);
    must("cmp log out");
}

PYTHON_TEST(python_logs, another_line_is_not_taken_for_the_exception)
{
    const char *source = "raise RuntimeError('\\nno memory')\n";
    cr_assert_str_eq(logged_report(source, "sed '$a INFO: served'")->summary, "RuntimeError");
    cr_assert_str_eq(logged_report(source, "sed '/^RuntimeError/i INFO: served\\nDone: all'")->summary, "RuntimeError");
}

PYTHON_TEST(python_logs, exceptions_that_only_follow_each_other_are_two)
{
    write_file("main.py", "import traceback\ntry:\n    int('x')\nexcept ValueError:\n    traceback.print_exc()\n"
                          "raise KeyError(1) from OSError('never raised')\n");
    sh("$PYTHON main.py 2>log");
    cr_assert_eq(annotated().count, 2);
    assert_never_says(read_file("out"), "It followed");
}

Test(python_logs, a_dump_without_the_failed_thread_blames_none)
{
    write_file("main.py",
               "import ctypes, time\nlibc = ctypes.CDLL(None)\n"
               "libc.pthread_create(ctypes.byref(ctypes.c_long()), None, libc.atoi, None)\ntime.sleep(60)\n");
    sh(SYSTEM_PYTHON " -X faulthandler main.py 2>log");
    assert_says(read_file("log"), "Segmentation fault");
    cr_assert_eq(annotated().count, 0);
}

// Python's exceptions under --errors.
#include "tests/e2e/crashes/python_cases.h"

#include <string.h>

SUITE(python_exceptions);

#define WITH_ERRORS "LD_PRELOAD=$SHIM:$BUILD/lib/libfaultline-errors.so "

// The program must print and end as it does without Faultline.
static struct shimmed_run errors_run(const char *source)
{
    write_file("main.py", source);
    struct outcome plain = sh("exec $PYTHON main.py");
    struct shimmed_run run = shimmed(WITH_ERRORS "PYTHONMALLOC=debug $PYTHON main.py");
    cr_assert_eq(run.outcome.status, plain.status, "%s: %s", getenv("PYTHON"), run.outcome.err);
    cr_assert_str_eq(run.outcome.out, plain.out);
    cr_assert(run.reports.count ? text_contains(run.outcome.err, plain.err) : text_equal(run.outcome.err, plain.err),
              "%s", run.outcome.err);
    return run;
}

static struct report *only_report(const char *source)
{
    struct shimmed_run run = errors_run(source);
    cr_assert_eq(run.reports.count, 1, "%s: %s", getenv("PYTHON"), run.outcome.err);
    return run.report;
}

PYTHON_TEST(python_exceptions, an_uncaught_one_follows_its_traceback_and_has_its_cause)
{
    struct shimmed_run run =
        errors_run("import json\ndef load(text):\n    try:\n        return json.loads(text)\n"
                   "    except ValueError as error:\n        raise KeyError(1) from error\nload('{oops')\n");
    assert_user_frames(run.report, "load:6 <module>:7");
    assert_says(run.outcome.err, "KeyError: 1\nfaultline: ");
    assert_says(run.outcome.err, "main.py:4: it followed JSONDecodeError: Expecting property name");
    assert_says(run.outcome.err, "text = '{oops'");
    cr_assert(run.report->kind == KIND_ERROR && text_equal(run.report->exception_type, "KeyError"));
    cr_assert(text_ends(run.outcome.err, must("faultline show reports/*.json")));
    cr_assert_null(
        report_origin(only_report("try:\n    1 / 0\nexcept Exception:\n    raise OSError from None\n"), ROLE_CHAINED));
}

PYTHON_TEST(python_exceptions, handled_ones_exits_and_interruptions_are_no_errors)
{
    static const char *const sources[] = {"try:\n    1 / 0\nexcept Exception:\n    print('handled')\n",
                                          "import sys\nsys.exit(3)\n", "raise SystemExit('no')\n",
                                          "raise KeyboardInterrupt\n"};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        cr_assert_eq(errors_run(sources[i]).reports.count, 0, "%s", sources[i]);
    assert_never_says(sh("echo 1/0 | " WITH_ERRORS "$PYTHON -i").err, "faultline");
}

PYTHON_TEST(python_exceptions, the_program_s_hooks_stay_its_own)
{
    assert_user_frames(
        only_report(
            "import sys, threading\n"
            "print(sys.excepthook, threading.excepthook, sys.gettrace(), sys.getprofile(), sorted(sys.modules))\n"
            "sys.excepthook = lambda *raised: sys.exit(7)\n1 / 0\n"),
        "<module>:4");
}

PYTHON_TEST(python_exceptions, one_that_ends_a_thread_has_the_line_that_started_it)
{
    struct report *report = only_report("import threading\ndef work():\n    1 / 0\ndef start():\n"
                                        "    threading.Thread(target=work).start()\nstart()\n"
                                        "[thread.join() for thread in threading.enumerate()[1:]]\n");
    assert_user_frames(report, "work:3");
    cr_assert_str_eq(user_frames(&report_origin(report, ROLE_THREAD_CREATED)->frames), "start:5 <module>:6");
}

PYTHON_TEST(python_exceptions, a_block_s_origins_have_their_python_frames)
{
    write_file("main.py", "import ctypes\nlibc = ctypes.CDLL(None)\nlibc.malloc.restype = ctypes.c_void_p\n"
                          "def make():\n    return ctypes.c_void_p(libc.malloc(700))\nblock = "
                          "make()\nlibc.free(block)\nlibc.free(block)\n");
    sh("rm -rf reports; faultline run --errors --guard --report-dir reports $PYTHON main.py");
    struct reports reports = reports_in("reports");
    cr_assert_eq(reports.count, 1);
    cr_assert_str_eq(user_frames(&report_origin(reports.items[0], ROLE_ALLOCATED)->frames), "make:5 <module>:6");
    cr_assert_str_eq(user_frames(&report_origin(reports.items[0], ROLE_FREED)->frames), "<module>:7");
}

PYTHON_TEST(python_exceptions, a_worker_s_line_is_shown_with_the_one_that_waited_for_it)
{
    struct report *report =
        only_report("from concurrent.futures import ProcessPoolExecutor\ndef work():\n    1 / 0\n"
                    "if __name__ == '__main__':\n    ProcessPoolExecutor(1).submit(work).result()\n");
    assert_user_frames(report, "<module>:5");
    cr_assert_eq(report_origin(report, ROLE_TRACED)->culprit->line, 3);
}

PYTHON_TEST(python_exceptions, bad_ones_get_a_bounded_report)
{
    static const char *const sources[] = {
        "raise ValueError('x' * 300000 + '\\n' * 1000)\n", "raise ValueError('\\udcff\\ud800\\0\\x1b[2J')\n",
        "a, b = ValueError(1), KeyError(2)\na.__cause__, b.__cause__ = b, a\nraise a\n",
        "class Mute(Exception):\n    def __str__(self):\n        raise OSError\nraise Mute\n",
        "def down(n):\n    return down(n + 1)\ndown(0)\n"};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        only_report(sources[i]);
        const char *shown = must("faultline show reports/*.json");
        cr_assert(strlen(shown) < 4000 && !strchr(shown, '\033') && text_equal(shown, text_valid(test_arena(), shown)),
                  "%s", shown);
    }
}

PYTHON_TEST(python_exceptions, a_group_leads_with_its_first_member)
{
    if (python_minor() < 11)
        return;
    struct shimmed_run run =
        errors_run("def fail():\n    try:\n        1 / 0\n    except Exception as error:\n        return error\n"
                   "raise ExceptionGroup('two', [fail(), OSError()])\n");
    assert_user_frames(run.report, "fail:3");
    assert_says(run.outcome.err, "It is the first of 2 exceptions in a group.");
}

PYTHON_TEST(python_exceptions, an_instance_shows_its_attributes)
{
    only_report(must("cat $PROGRAMS/caught/instances.py"));
    cr_assert_str_eq(must("jq -r '.message, (.values | sort_by(.name)[] | .text)' reports/*.json"),
                     "refused <masked>\n<Bare object>\nBoth(first=1, second=[Config(...)], third=3)\n"
                     "Bare(itself=Bare(itself=Bare(...)))\nConfig(name='fc2', size=4)\n"
                     "Login(user='ann', password=<masked>)\nConfig(name='fc1', size=3)\n<Table object>\n"
                     "[SecretStr(held=<masked>), Header(name='Authorization', value=<masked>)]\n");
}

Test(python_exceptions, greenlets_run_unharmed_while_blocks_get_their_frames)
{
    tool_require("greenlet", SYSTEM_PYTHON " -c 'import greenlet'");
    write_file("main.py", "import greenlet\nmain = greenlet.getcurrent()\n"
                          "def work(depth):\n    return list(map(work, [depth - 1])) if depth else main.switch()\n"
                          "for _ in range(50):\n    tasks = [greenlet.greenlet(work) for _ in range(8)]\n"
                          "    [task.switch(depth) for depth, task in enumerate(tasks)]\n    [task.switch() for task "
                          "in tasks]\nprint('done')\n");
    cr_assert_str_eq(must("faultline-exec --errors --guard " SYSTEM_PYTHON " main.py 2>&1"), "done\n");
}

PYTHON_TEST(python_exceptions, a_frame_that_has_run_on_says_so)
{
    const char *note = "has run on since the exception";
    assert_says(errors_run("def check(items):\n    try:\n        return items[5]\n    finally:\n        "
                           "items.extend(range(9))\ncheck([])\n")
                    .outcome.err,
                note);
    assert_never_says(errors_run("def check(items):\n    return items[5]\ncheck([])\n").outcome.err, note);
}

Test(python_exceptions, one_from_pybind11_leads_with_its_cxx_line)
{
    setenv("PYTHON", SYSTEM_PYTHON, 1);
    must("g++ -g -shared -fPIC $(pkg-config --cflags python3) $PROGRAMS/caught/binding.cpp -o shop.so");
    const char *prices = format("%s/caught/prices.hpp", getenv("PROGRAMS"));
    struct shimmed_run run = errors_run("import shop\ndef ask(item):\n    return shop.price_of(item)\nask('coffee')\n");
    cr_assert_eq(run.report->culprit->line, line_of(prices, "// MISSING"));
    cr_assert(text_ends(user_frames(&report_origin(run.report, ROLE_THROWN)->frames), " ask:3 <module>:4"));
    assert_says(run.outcome.err, "IndexError: map::at");
    assert_says(run.outcome.err, "item = 'coffee'");
    cr_assert_eq(only_report("import shop\nshop.stock_of(9)\n")->culprit->line, line_of(prices, "// SHELF"));
    // The same call has thrown before, or has handled an exception of its own.
    cr_assert_null(
        report_origin(only_report("import shop\nfor item in 'x', None:\n    try:\n        shop.price_of(item)\n"
                                  "    except IndexError:\n        pass\n"),
                      ROLE_THROWN));
    cr_assert_null(report_origin(only_report("import shop\nshop.refuse('many')\n"), ROLE_THROWN));
    cr_assert_null(report_origin(
        only_report("import shop\nfor call in shop.count_or_default, int:\n    call('stoic')\n"), ROLE_THROWN));
    cr_assert_null(
        report_origin(only_report("import math, shop\nlist(map(math.log, map(shop.forgive, [0])))\n"), ROLE_THROWN));
}

Test(python_exceptions, one_from_cython_leads_with_its_cxx_line)
{
    setenv("PYTHON", SYSTEM_PYTHON, 1);
    write_file("shop.pyx", "cdef extern from 'prices.hpp':\n    int stock_of(int) except +\ndef stock(shelf):\n    "
                           "return stock_of(shelf)\n");
    must("cython3 -3 --cplus shop.pyx && g++ -g -shared -fPIC -I$PROGRAMS/caught $(pkg-config --cflags python3) "
         "shop.cpp -o shop.so");
    struct shimmed_run run = errors_run("import shop\nshop.stock(9)\n");
    assert_says(run.outcome.err, "in stock_of: RuntimeError: no such shelf");
    assert_says(run.outcome.err, "shop.pyx:4");
    assert_never_says(run.outcome.err, "has changed");
}

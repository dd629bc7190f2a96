// Python frames in live processes and cores. PYTHON_NESTS=N compares N nests with faulthandler in place of 12.
#include "core/report/json.h"
#include "preload/wire/python_versions.h"
#include "tests/e2e/crashes/python_cases.h"

#include <stdio.h>
#include <string.h>

SUITE(python);

static const char LOADER[] = "import ctypes\ndef load(address, role):\n    return ctypes.string_at(address)  # why\n"
                             "load(0, 'guest')\n";

static struct report *printed_report(const char *json)
{
    struct report *report = report_parse(test_arena(), json, strlen(json), &(struct error){0});
    cr_assert_not_null(report, "%s", json);
    return report;
}

static const char *value_text(const struct report *report, const char *name)
{
    FOR_EACH (value, &report->values)
        if (text_equal(value->name, name))
            return value->text ? value->text : report_value_state_word(value);
    return "absent";
}

PYTHON_TEST(python, its_row_is_what_the_headers_give)
{
    const char *table = must("cat $ROOT/preload/wire/python_versions.c");
    assert_says(table, must("TMPDIR=$PWD $ROOT/tests/support/python-row $PYTHON"));
    if (python_minor() >= 14) // one row serves both builds
        assert_says(table, must("TMPDIR=$PWD $ROOT/tests/support/python-row $PYTHON -DPy_GIL_DISABLED"));
}

PYTHON_TEST(python, random_nests_agree_with_faulthandler)
{
    const char *tally = must("gcc -g -O2 -shared -fPIC -I$HEADERS $PROGRAMS/python/relay.c -o relay.so && "
                             "$PYTHON $PROGRAMS/python/nests.py %d %d",
                             variable_number("PYTHON_SEED", 1), variable_number("PYTHON_NESTS", 12));
    cr_assert_gt(strtol(tally, NULL, 10), 0);
    if (getenv("PYTHON_NESTS"))
        fprintf(stderr, "%s: %s", getenv("PYTHON"), tally);
}

PYTHON_TEST(python, the_script_s_line_leads)
{
    struct shimmed_run run = script_run(LOADER);
    bool has_columns = python_minor() >= 11;
    assert_says(run.outcome.err,
                format("\nmain.py:3%s: in load: ctypes.string_at faulted on a NULL pointer", has_columns ? ":12" : ""));
    cr_assert_eq(run.report->source->mark_length, has_columns ? 25 : 0);
    cr_assert_str_eq(run.report->culprit->language, "python");
    assert_says(run.outcome.err, "through ctypes.string_at\n  load      main.py:3\n  <module>  main.py:4\n");
    cr_assert_eq(run.report->notes.count, 0, "%s", run.outcome.err);
    cr_assert_str_eq(must("faultline show reports/*.json"), run.outcome.err);
    FOR_EACH (frame, report_frames(run.report))
        cr_assert(!frame->interpreter || !frame->file, "the interpreter's DWARF was opened");
}

PYTHON_TEST(python, locals_are_written_as_repr_writes_them)
{
    must("cp $PROGRAMS/python/reprs.py .");
    cr_assert_not_null(shimmed("$PYTHON reprs.py").report);
    const char *ours = must("jq -S '[.threads[0].frames[] | select(.function == \"level\") | [.values[] | "
                            "select(.name | length == 1 or . == \"local\") | {(.name): .text}] | add]' reports/*.json");
    write_file("ours", ours);
    must("jq -S . expected.json | diff - ours >&2");
}

PYTHON_TEST(python, other_values_are_bounded_and_secrets_masked)
{
    static const char source[] =
        "import ctypes\nLIMIT = 5\nclass Cart(list): pass\n"
        "def send(copy, settings, cart, many, *rest, key=3):\n    ring = []; ring.append(ring)\n"
        "    huge = 'x' * 10**6; vast = 1 << 200; gone = 1; del gone\n    ctypes.string_at(LIMIT)\n"
        "def login(password):\n    send(password, {'user': 'ann', 'api_token': 'abcd1234'}, Cart(), list(range(99)))\n"
        "login('HUNTER22'.lower())\n";
    const struct report *report = script_run(source).report;
    static const char *const expected[][2] = {{"LIMIT", "5"},
                                              {"copy", "<masked>"},
                                              {"settings", "{'user': 'ann', 'api_token': <masked>}"},
                                              {"cart", "<Cart object>"},
                                              {"many", "[0, 1, 2, 3, 4, 5, ... 93 more items]"},
                                              {"rest", "()"},
                                              {"key", "3"},
                                              {"ring", "[[[[...]]]]"},
                                              {"vast", "<int of over 120 bits>"},
                                              {"gone", "absent"}};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        cr_expect_str_eq(value_text(report, expected[i][0]), expected[i][1]);
    cr_assert_str_eq(report->values.items[0].name, "LIMIT");
    cr_assert_lt(strlen(value_text(report, "huge")), 100);
    assert_never_says(must("cat reports/*.json"), "hunter22");
    cr_assert_eq(shimmed("FAULTLINE_VALUES=off $PYTHON main.py").report->values.count, 0);
}

PYTHON_TEST(python, copies_of_a_secret_are_masked_in_any_form)
{
    write_file(
        "main.py",
        "import ctypes, os\nAPI_TOKEN = os.environ['ONE']\ndef send(password, *others):\n"
        "    data = password.encode(); headers = [('Authorization', os.environ['THREE'])]\n"
        "    raw = {b'secret': b'hunter' + b'4'}\n    ctypes.string_at(0)\nsend(os.environ['TWO'], API_TOKEN)\n");
    struct shimmed_run run = shimmed("ONE=hunter1 TWO=hunter2é THREE=hunter3 $PYTHON main.py");
    FOR_EACH (value, &run.report->values)
        assert_never_says(value->text ? value->text : "", "hunter");
    cr_assert_eq(run.report->values.count, 5);
}

PYTHON_TEST(python, a_call_that_has_returned_is_not_blamed)
{
    const struct report *report =
        script_run("import ctypes\ndef rows():\n    return map(ctypes.CDLL(None).atoi, [None])\n"
                   "for row in (\n    rows()\n):\n    pass\n")
            .report;
    assert_never_says(report->summary, "rows");
}

Test(python, an_array_has_its_shape_and_dtype)
{
    tool_require("numpy", SYSTEM_PYTHON " -c 'import numpy'");
    setenv("PYTHON", SYSTEM_PYTHON, 1);
    const struct report *report =
        script_run("import numpy\nsmall = numpy.zeros(4, 'float32')\n"
                   "view = numpy.lib.stride_tricks.as_strided(small, (9999, 2), (1 << 30, 4))\n"
                   "view.sum()\n")
            .report;
    assert_user_frames(report, "<module>:4");
    cr_assert_str_eq(value_text(report, "view"), "<ndarray shape=(9999, 2) dtype=float32>");
}

PYTHON_TEST(python, fingerprints_follow_the_script)
{
    const char *first = script_run(LOADER).report->fingerprint;
    const char *moved = format("\n\n%s", text_replace(test_arena(), LOADER, "# why", "# why not"));
    cr_assert_str_eq(script_run(moved).report->fingerprint, first);
    cr_assert_str_neq(script_run(text_replace(test_arena(), LOADER, "(address)", "(address // 2)")).report->fingerprint,
                      first);
    cr_assert_str_eq(first, "0656ad482ec98629"); // in every version
}

PYTHON_TEST(python, a_core_agrees_with_the_live_report)
{
    const struct report *live = script_run(LOADER).report;
    must("gdb -nx -q -batch -iex 'set debuginfod enabled off' -readnever -ex run -ex 'gcore core' --args $PYTHON "
         "main.py; test -s core");
    const struct report *core = printed_report(must("faultline core --format json core; rm core"));
    assert_user_frames(core, "load:3 <module>:4");
    cr_assert_str_eq(core->fingerprint, live->fingerprint);
    cr_assert_str_eq(value_text(core, "role"), "'guest'");
}

PYTHON_TEST(python, a_hang_has_each_line_and_the_holder_of_the_gil)
{
    write_file("main.py", "import ctypes, os, threading\ndef hog():\n    ctypes.PyDLL(None).pause()\n"
                          "worker = threading.Timer(0.1, hog)\nworker.start()\nworker.join()\n");
    const char *text = sh("faultline run --timeout 2 $PYTHON main.py").err;
    assert_says(text, "in hog: still waiting in ");
    assert_says(text, "join < <module> (main.py:6)");
    bool has_gil = !sh("$PYTHON -c 'import sys; sys.exit(not getattr(sys, \"_is_gil_enabled\", lambda: 1)())'").status;
    assert_text(text, "holds the GIL, at main.py:3.", has_gil, __FILE__, __LINE__);
}

PYTHON_TEST(python, attach_leaves_it_running)
{
    attaching_require();
    write_file("main.py", "def wait():\n    print(open('pipe').read())\nwait()\n");
    const char *json = must("rm -f pipe; mkfifo pipe; $PYTHON main.py >out & exec 3>pipe; "
                            "until grep -qE '^(0|63) ' /proc/$!/syscall; do sleep 0.05; done; "
                            "faultline attach --format json $!; echo fine >&3; exec 3>&-; wait $!");
    assert_user_frames(printed_report(json), "wait:2 <module>:3");
    assert_never_says(json, "holds the GIL, at");
    assert_says(read_file("out"), "fine");
}

PYTHON_TEST(python, errors_with_one_native_stack_have_their_own_lines)
{
    must("mkdir -p site-packages && gcc -shared -fPIC -I$HEADERS $PROGRAMS/python/relay.c -o site-packages/relay.so");
    write_file("main.py", "import relay\nfor _ in range(3):\n    relay.complain()\nrelay.complain(), 1\n");
    struct shimmed_run run =
        shimmed("PYTHONPATH=site-packages LD_PRELOAD=$SHIM:$BUILD/lib/libfaultline-errors.so $PYTHON main.py");
    cr_assert_eq(run.reports.count, 2, "%s", run.outcome.err);
    assert_says(run.outcome.err, "\nmain.py:4");
    assert_says(run.outcome.err, "the error at main.py:3 happened 3 times");
}

PYTHON_TEST(python, a_recursion_is_listed_once)
{
    const struct report *report = script_run("import ctypes, sys\nsys.setrecursionlimit(9999)\ndef down(n):\n"
                                             "    return down(n - 1) if n else ctypes.string_at(0)\ndown(5000)\n")
                                      .report;
    int64_t calls = 0;
    FOR_EACH (frame, report_frames(report))
        calls += text_equal(frame->function, "down") ? frame_weight(frame) : 0;
    cr_assert_eq(calls, 5001);
    cr_assert_lt(report_frames(report)->count, 100);
}

PYTHON_TEST(python, environments_are_framework_code_and_tests_are_not)
{
    must("mkdir -p conda/conda-meta conda/lib venv/bin site-packages/kit && touch venv/pyvenv.cfg && "
         "for f in conda/lib/one venv/bin/two site-packages/kit/three site-packages/kit/test_four; do "
         "echo 'def call(f, *rest): f(*rest)' >$f.py; done");
    const struct report *report =
        script_run("import ctypes, sys\nsys.path += ['conda/lib', 'venv/bin', 'site-packages']\n"
                   "import one, two, kit.three as three, kit.test_four as four\n"
                   "four.call(one.call, two.call, three.call, eval('lambda: ctypes.string_at(0)'))\n")
            .report;
    assert_user_frames(report, "call:1 <module>:4");
    assert_says(report->culprit->file, "test_four.py");
    assert_user_frames(shimmed("FAULTLINE_USER=conda $PYTHON main.py").report, "call:1 call:1 <module>:4");
    assert_user_frames(shimmed("$PYTHON -c 'import ctypes; ctypes.string_at(0)'").report, "<module>:1");
}

PYTHON_TEST(python, a_script_that_has_changed_is_said_to_have)
{
    const char *source =
        "import ctypes\ndef load():\n    open('main.py', 'w').write('pass\\n' * 9)\n    ctypes.string_at(0)\nload()\n";
    assert_says(script_run(source).outcome.err, "main.py has changed since it was loaded");
}

PYTHON_TEST(python, a_cycle_of_frames_ends_the_walk)
{
    const int16_t *layout = python_version(python_minor())->layout;
    // From 3.11 a frame object points at the real frame, just after its own f_back.
    const char *address = python_minor() < 11 ? "id(frame)" : "word(id(frame) + object.__basicsize__ + 8).value";
    const char *source = format("import ctypes, sys\nword = ctypes.c_size_t.from_address\ndef tie():\n"
                                "    frame = sys._getframe()\n    address = %s\n"
                                "    word(address + %d).value = address\n    ctypes.CDLL(None).atoi(None)\ntie()\n",
                                address, layout[FRAME_PREVIOUS] > 0 ? layout[FRAME_PREVIOUS] : 8);
    struct shimmed_run run = script_run(source);
    assert_user_frames(run.report, "tie:7");
    assert_says(run.outcome.err, "damaged or half built");
}

Test(python, a_host_has_its_own_frames_around_the_script_s)
{
    write_file("main.py", LOADER);
    const char *links[] = {"$(python3-config --embed --ldflags)",
                           // Debian 13's static library lacks a part of its hashing module.
                           "-no-pie -rdynamic -Wl,--unresolved-symbols=ignore-all $(python3-config "
                           "--configdir)/libpython3.*[0-9].a -lexpat -lz -lm -pthread -ldl -lutil"};
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        if (i > 0)
            tool_require("static libpython", "ls $(/usr/bin/python3-config --configdir)/libpython3.*[0-9].a");
        must("PATH=/usr/bin:$PATH; cp $PROGRAMS/python/host.cpp . && g++ -g $(python3-config --includes) host.cpp -o "
             "host %s",
             links[i]);
        assert_user_frames(shimmed("PATH=/usr/bin ./host").report, "load:3 <module>:4 host::run_script:10 main:17");
    }
}

Test(python, an_unknown_version_gives_the_native_report_and_a_note)
{
    write_file("python3.c",
               "char _PyRuntime[4096];\nconst long Py_Version = 0x03630000;\nint *nowhere;\n"
               "int Py_IsInitialized(void) { return *nowhere; }\nint main(void) { return Py_IsInitialized(); }\n");
    must("gcc -g -rdynamic python3.c -o future");
    const struct report *report = shimmed("./future").report;
    cr_assert_str_eq(report->expression, "nowhere");
    cr_assert_eq(report->notes.count, 1);
    assert_says(report->notes.items[0].text, "No Python frames are shown");
}

Test(python, cython_frames_have_the_pyx_line_and_names)
{
    tool_require("Cython", "command -v cython3");
    setenv("PYTHON", SYSTEM_PYTHON, 1);
    write_file("src/chain.pyx", "# cython: language_level=3\ncdef struct Node:\n    long value\n    Node *next\n"
                                "cdef long go_on(Node *node):\n    return node.next.value\n"
                                "cdef class List:\n    cdef Node head\n    @property\n    def second(self):\n        "
                                "return go_on(&self.head)\n");
    must("cython3 src/chain.pyx && gcc -g -shared -fPIC $(/usr/bin/python3-config --includes) src/chain.c -o chain.so");
    struct shimmed_run run = script_run("import chain\nchain.List().second\n");
    assert_user_frames(run.report, "go_on:6 second:11 <module>:2");
    assert_says(run.outcome.err, "src/chain.pyx:6: in go_on: node.next is NULL");
    assert_never_says(run.outcome.err, "__pyx");
}

Test(python, a_pytest_crash_is_run_again_by_its_id)
{
    tool_require("pytest with xdist", SYSTEM_PYTHON " -c 'import xdist'");
    write_file("pytest.ini", "[pytest]\n");
    write_file("unit/test_io.py",
               "import ctypes, pytest\n@pytest.mark.parametrize('kind', ['a b'])\ndef test_read(kind):\n"
               "    ctypes.string_at(0)\ndef test_write():\n    ctypes.memset(0, 0, 1)\n");
    const char *alone = sh("cd unit; faultline run -- " SYSTEM_PYTHON " -m pytest -k read").err;
    assert_says(alone, "Rerun: faultline run -- " SYSTEM_PYTHON " -m pytest -k read 'test_io.py::test_read[a b]'\n");
    const char *spread = sh("faultline run -- " SYSTEM_PYTHON " -m pytest -n 2").err;
    assert_says(spread, "2 crashes, 2 causes");
    assert_says(spread, "Rerun: faultline run -- " SYSTEM_PYTHON " -m pytest 'unit/test_io.py::test_write'\n");
    assert_never_says(strstr(spread, "faultline: "), "<string>:");
}

PYTHON_TEST(python, a_spawned_worker_has_no_rerun_line)
{
    write_file("main.py",
               "import ctypes, multiprocessing, sys\ndef work():\n    ctypes.string_at(0)\nif __name__ == '__main__':\n"
               "    worker = multiprocessing.get_context(sys.argv[1]).Process(target=work)\n"
               "    worker.start()\n    worker.join()\n");
    const char *ways[] = {"fork", "spawn", "forkserver"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        const char *text = sh("faultline run -- $PYTHON main.py %s", ways[i]).err;
        assert_says(text, "\nmain.py:3:");
        assert_text(text, "Rerun: ", i == 0, __FILE__, __LINE__);
    }
}

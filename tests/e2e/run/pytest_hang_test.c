// Which test of a pytest run is the cause of a hang.
#include "tests/support/harness.h"

SUITE(pytest_hang);

static const char *pytest_causes(const char *options, const char *tests)
{
    write_file("test_it.py", format("import multiprocessing, os, signal, subprocess, time, pytest\n%s", tests));
    return sh("faultline run --hang-after 1 -- /usr/bin/python3 -m pytest -q %s >out", options).err;
}

Test(pytest_hang, pytest_is_not_blamed_for_tests_that_passed)
{
    const char *text = pytest_causes(
        "", "def test_pool():\n    with multiprocessing.Pool(2) as pool:\n"
            "        pool.apply(time.sleep, (1.5,))\n"
            "def test_server():\n    server = subprocess.Popen(['sleep', '100'])\n"
            "    time.sleep(1.5)\n    server.kill()\n    server.wait()\n"
            "def test_own_alarm():\n    signal.signal(signal.SIGALRM, lambda *_: 1 / 0)\n"
            "    with pytest.raises(ZeroDivisionError):\n        signal.alarm(1)\n        time.sleep(100)\n"
            "def test_fails():\n    assert False\n");
    assert_says(read_file("out"), "1 failed, 3 passed");
    cr_assert_str_empty(text);
}

Test(pytest_hang, an_old_look_is_no_evidence)
{
    const char *text =
        pytest_causes("-n 1", "def test_slow():\n    time.sleep(2)\ndef test_killed():\n    os.kill(os.getpid(), 9)\n");
    assert_says(text, "died of SIGKILL");
    assert_never_says(text, "test_slow");
}

Test(pytest_hang, an_idle_worker_of_xdist_is_no_cause)
{
    write_file("test_it.py", "import time\ndef test_stuck():\n    time.sleep(100)\ndef test_quick():\n    pass\n");
    const char *text = sh("faultline run --timeout 6 -- /usr/bin/python3 -m pytest -q -n 2 >out").err;
    assert_says(text, "faultline: 1 hang, 1 cause\n1x test_it.py:3 ");
}

Test(pytest_hang, pytest_timeout_s_test_is_the_cause)
{
    const char *tests = "def test_slow():\n    time.sleep(1.2)\ndef test_stuck():\n    time.sleep(100)\ndef "
                        "test_last():\n    time.sleep(0.5)\n";
    const char *methods[] = {"signal", "thread"};
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        const char *text = pytest_causes(format("--timeout 2.5 --timeout-method %s", methods[i]), tests);
        assert_says(text, "1 hang, 1 cause\n1x test_it.py:5 ");
        assert_says(text, ": test_it.py::test_stuck\n");
    }
}

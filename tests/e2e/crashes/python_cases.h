// Runs a check under the distribution's Python, the newest one if `make deps` has fetched it, and each that PYTHONS
// names.
#pragma once

#include "tests/support/harness.h"

#include <stdlib.h>

#define SYSTEM_PYTHON "/usr/bin/python3"

// The interpreter is $PYTHON for the check's commands, and the folder of its headers $HEADERS.
static inline void under_each_python(void (*check)(void))
{
    struct strings pythons =
        strings_split(test_arena(), format(SYSTEM_PYTHON " %s", getenv("PYTHONS") ? getenv("PYTHONS") : ""), ' ');
    if (sh("$ROOT/.deps/python/bin/python3 -V").status == 0)
        VECTOR_PUSH(test_arena(), &pythons, format("%s/.deps/python/bin/python3", getenv("ROOT")));
    FOR_EACH (python, &pythons) {
        if (!**python)
            continue;
        setenv("PYTHON", *python, 1);
        setenv("HEADERS", must("$PYTHON -c 'import sysconfig; print(end=sysconfig.get_path(\"include\"))'"), 1);
        check();
    }
}

#define PYTHON_TEST(suite, name)                                                                                       \
    static void name##_check(void);                                                                                    \
    Test(suite, name)                                                                                                  \
    {                                                                                                                  \
        under_each_python(name##_check);                                                                               \
    }                                                                                                                  \
    static void name##_check(void)

static inline int python_minor(void)
{
    return (int)strtol(must("$PYTHON -c 'import sys; print(sys.version_info[1])'"), NULL, 10);
}

static inline struct shimmed_run script_run(const char *source)
{
    write_file("main.py", source);
    struct shimmed_run run = shimmed("$PYTHON main.py");
    cr_assert_not_null(run.report, "%s: %s", getenv("PYTHON"), run.outcome.err);
    return run;
}

// "load:5 main:9". Python's functions go by their last part, which is all that older versions have.
static inline const char *user_frames(const struct frames *frames)
{
    struct strings parts = {0};
    FOR_EACH (frame, frames) {
        struct strings names = strings_split(test_arena(), frame->function ? frame->function : "?", '.');
        if (frame->user)
            VECTOR_PUSH(test_arena(), &parts, format("%s:%d", names.items[names.count - 1], frame->line));
    }
    return strings_join(test_arena(), &parts, " ");
}

#define assert_user_frames(report, expected)                                                                           \
    cr_assert_str_eq(user_frames(report_frames(report)), expected, "%s: %s", getenv("PYTHON"),                         \
                     user_frames(report_frames(report)))

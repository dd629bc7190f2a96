// The crash cases of tests/programs/cases, whose README has the format. CASES='why/*' picks some.
#pragma once

#include "tests/support/harness.h"

#include <limits.h>

// One case in one build. Criterion copies these to another process, so they hold no pointers.
struct case_job {
    char path[PATH_MAX / 4];
    size_t build;
};

// Those that apply here and that `is_wanted` takes, which may be NULL. If no case at all does, one fails.
struct case_job *case_jobs(bool (*is_wanted)(const struct case_job *), size_t *count);

struct crash_case {
    const struct case_job *job;
    const char *name, *header;
    bool is_file;
};

// Copies it into the test's folder. Skips the test if the machine cannot run it.
struct crash_case case_open(const struct case_job *job);
struct strings case_values(const struct crash_case *crash, const char *key);
const char *case_value(const struct crash_case *crash, const char *key, const char *fallback);
void case_build(const struct crash_case *crash);
struct outcome case_run_plain(const struct crash_case *crash);
// `allocator` is a library to preload last, or NULL.
struct shimmed_run case_run(const struct crash_case *crash, const char *allocator);

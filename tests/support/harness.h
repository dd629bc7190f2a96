// What the tests share. Each test runs in its own process, in its own scratch folder.
//
// Commands run under bash, with this build's `faultline` first on PATH, then this folder's scripts, and these variables
// set: ROOT (the source tree), PROGRAMS (tests/programs), BUILD, and SHIM (libfaultline.so).
#pragma once

#include "core/base/text.h"
#include "core/report/report.h"

#include <criterion/criterion.h>

// One value for all: in a parallel run, criterion lets a shorter timeout cancel a longer one.
#define SUITE(name) TestSuite(name, .init = harness_enter, .fini = harness_leave, .timeout = 180)

#ifdef __aarch64__
enum { IS_AARCH64 = true };
#else
enum { IS_AARCH64 = false };
#endif
enum { DIVISION_TRAPS = !IS_AARCH64 };

void harness_enter(void);
void harness_leave(void);
// Without this, a report that says that a step crashed or ran late fails the test.
void harness_allow_skipped_steps(void);
struct arena *test_arena(void);
PRINTF_LIKE(1) char *format(const char *pattern, ...);

struct outcome {
    int status; // the exit status, or minus the signal. Start a command with `exec` to see its signal.
    const char *out, *err;
};

// Fails the test if the command, or a descendant that holds its output open, outlasts two minutes.
PRINTF_LIKE(1) struct outcome sh(const char *pattern, ...);
// Asserts that it exits 0, and returns its standard output.
PRINTF_LIKE(1) const char *must(const char *pattern, ...);
// Makes the folders too.
void write_file(const char *path, const char *text);
const char *read_file(const char *path);
// The number of the first line that holds `mark`.
int line_of(const char *path, const char *mark);

struct reports VECTOR_OF(struct report *);
// The *.json files of a folder, which need not exist.
struct reports reports_in(const char *folder);

struct shimmed_run {
    struct outcome outcome;
    struct reports reports;
    struct report *report; // the first, or NULL
};

// Runs a simple command with the shim and an empty report folder. It may start with VARIABLE=value words.
PRINTF_LIKE(1) struct shimmed_run shimmed(const char *pattern, ...);

// "LD_PRELOAD=..." with copies of the shim and the errors library that have no reporter. Asking for one gets a note.
const char *preload_without_reporter(void);

// These are the only ways to skip a test. The first two are for what no package can give, such as a kernel's feature.
void machine_lacks(const char *ability);
// Unless the command `probe` succeeds.
void machine_require(const char *ability, const char *probe);
// For what `make deps test` installs. With TESTS_NEED_TOOLS set, as in CI, the test fails instead.
void tool_require(const char *name, const char *probe);
// The same for what it installs only where there is npm or micromamba.
void fetched_tool_require(const char *fetcher, const char *name, const char *probe);
void attaching_require(void);
void watchpoints_require(void);
// What the built-in hint of this name says.
const char *built_in_hint(const char *name);
// The number in an environment variable.
int variable_number(const char *name, int fallback);
// A seeded generator for property tests: a number below `bound`.
uint64_t random_below(uint64_t *state, uint64_t bound);

// A sample may fall short of the percentage that the manual claims by one case, or by one standard error.
// Under other compilers than the manual's figures are of, it may be five points lower.
void assert_rate(const char *what, int count, int total, double claimed);
// With the lines that a report has wrapped joined again.
const char *unwrapped(const char *text);
// A part may have been wrapped.
void assert_text(const char *text, const char *part, bool is_wanted, const char *file, int line);
#define assert_says(text, part) assert_text(text, part, true, __FILE__, __LINE__)
#define assert_never_says(text, part) assert_text(text, part, false, __FILE__, __LINE__)

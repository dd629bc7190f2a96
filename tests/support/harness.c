#include "tests/support/harness.h"

#include "core/base/file.h"
#include "core/base/path.h"
#include "core/report/json.h"
#include "core/trace/watchpoints.h"

#include <fcntl.h>
#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { COMMAND_SECONDS = 120, FILE_MAX = 256 << 20, INHERITED_DESCRIPTORS_MAX = 256 };

static struct arena *arena;
static char scratch[] = "/tmp/faultline-test.XXXXXX";

// What the runner was started with is not for the tests that it starts; see run-sanitized.
__attribute__((constructor)) static void preload_drop(void)
{
    unsetenv("LD_PRELOAD");
}

struct arena *test_arena(void)
{
    return arena ? arena : (arena = arena_create());
}

#define FORMATTED(pattern)                                                                                             \
    ({                                                                                                                 \
        va_list arguments;                                                                                             \
        va_start(arguments, pattern);                                                                                  \
        char *formatted = arena_vprintf(test_arena(), pattern, arguments);                                             \
        va_end(arguments);                                                                                             \
        formatted;                                                                                                     \
    })

char *format(const char *pattern, ...)
{
    return FORMATTED(pattern);
}

static void environment_clear(void)
{
    for (size_t i = 0; environ[i];) {
        const char *name = arena_strndup(test_arena(), environ[i], strcspn(environ[i], "="));
        bool is_unwanted = text_starts(name, "FAULTLINE_") || text_starts(name, "GITHUB_") ||
                           text_starts(name, "DEBUGINFOD_") || text_starts(name, "BXFI_") ||
                           text_among(name, "NO_COLOR MAKEFLAGS MAKELEVEL MFLAGS CC CFLAGS");
        i += !is_unwanted || unsetenv(name) != 0;
    }
}

void harness_enter(void)
{
    const char *root = getenv("ROOT"), *build = getenv("BUILD");
    cr_assert(root && build, "run the tests with `make test`");
    // Open to all, because some programs drop their privileges.
    cr_assert(mkdtemp(scratch) && chmod(scratch, 0755) == 0 && chdir(scratch) == 0);
    environment_clear();
    setenv("PROGRAMS", format("%s/tests/programs", root), 1);
    setenv("SHIM", format("%s/lib/libfaultline.so", build), 1);
    setenv("PATH", format("%s/bin:%s/tests/support:%s", build, root, getenv("PATH")), 1);
    if (!__GLIBC_PREREQ(2, 34))
        setenv("PATH", format("%s/tests/support/old-glibc:%s", root, getenv("PATH")), 1);
    setenv("CPATH", format("%s/include:%s/tests/programs/include", build, root), 1);
    setenv("XDG_CONFIG_HOME", format("%s/.config", scratch), 1);
    setenv("XDG_STATE_HOME", format("%s/.state", scratch), 1);
    setenv("XDG_CACHE_HOME", format("%s/.cache", scratch), 1);
    setenv("PWD", scratch, 1);
    struct rlimit cores;
    getrlimit(RLIMIT_CORE, &cores);
    cores.rlim_cur = 0;
    setrlimit(RLIMIT_CORE, &cores);
}

void harness_leave(void)
{
    sh("cd / && chmod -R u+rwx %s; rm -rf %s", scratch, scratch);
    arena_destroy(arena);
    arena = NULL;
}

static void command_exec(const char *command, int out, int err)
{
    setsid();
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    for (int descriptor = STDERR_FILENO + 1; descriptor < INHERITED_DESCRIPTORS_MAX; descriptor++)
        close(descriptor);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    execlp("bash", "bash", "-c", command, NULL);
    _exit(127);
}

static bool allows_skipped_steps;

void harness_allow_skipped_steps(void)
{
    allows_skipped_steps = true;
}

// A worker that crashes costs only a note, which no test would otherwise look for.
static void skipped_steps_refuse(const char *command, const char *printed)
{
    bool has_note =
        text_contains(printed, "failed or took too long") || text_contains(printed, "could not be read in time");
    cr_assert(!has_note || allows_skipped_steps, "a step was skipped: %s\n%s", command, printed);
}

static struct outcome command_run(const char *command)
{
    int out[2], err[2];
    cr_assert(pipe(out) == 0 && pipe(err) == 0);
    pid_t child = fork();
    if (child == 0)
        command_exec(command, out[1], err[1]);
    close(out[1]);
    close(err[1]);
    struct pollfd streams[] = {{out[0], POLLIN, 0}, {err[0], POLLIN, 0}};
    struct buffer texts[] = {buffer_in(test_arena()), buffer_in(test_arena())};
    time_t deadline = time(NULL) + COMMAND_SECONDS;
    while ((streams[0].fd >= 0 || streams[1].fd >= 0) && time(NULL) < deadline && poll(streams, 2, 1000) >= 0) {
        for (int i = 0; i < 2; i++) {
            char block[4096];
            ssize_t size = streams[i].revents ? read(streams[i].fd, block, sizeof block) : -1;
            if (size > 0)
                buffer_add_bytes(&texts[i], block, (size_t)size);
            else if (streams[i].revents)
                streams[i].fd = -1;
        }
    }
    bool has_hung = streams[0].fd >= 0 || streams[1].fd >= 0;
    if (has_hung)
        kill(-child, SIGKILL);
    close(out[0]);
    close(err[0]);
    int status = 0;
    waitpid(child, &status, 0);
    cr_assert_not(has_hung, "hung: %s\n%s", command, texts[1].text);
    skipped_steps_refuse(command, texts[0].text);
    skipped_steps_refuse(command, texts[1].text);
    return (struct outcome){WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status), texts[0].text,
                            texts[1].text};
}

struct outcome sh(const char *pattern, ...)
{
    return command_run(FORMATTED(pattern));
}

const char *must(const char *pattern, ...)
{
    const char *command = FORMATTED(pattern);
    struct outcome outcome = command_run(command);
    cr_assert_eq(outcome.status, 0, "status %d: %s\n%s%s", outcome.status, command, outcome.out, outcome.err);
    return outcome.out;
}

void write_file(const char *path, const char *text)
{
    folder_create(path_folder(test_arena(), path), 0700);
    FILE *file = fopen(path, "w");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}

const char *read_file(const char *path)
{
    struct buffer content = buffer_in(test_arena());
    struct error error;
    cr_assert(file_read(path, FILE_MAX, &content, &error), "%s", error.message);
    return content.text;
}

int line_of(const char *path, const char *mark)
{
    const char *text = read_file(path), *found = strstr(text, mark);
    cr_assert_not_null(found, "%s has no %s", path, mark);
    int line = 1;
    for (; text < found; text++)
        line += *text == '\n';
    return line;
}

struct reports reports_in(const char *folder)
{
    struct reports reports = {0};
    glob_t found = {0};
    glob(format("%s/*.json", folder), 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct error error;
        cr_assert_not_null(*VECTOR_PUSH(test_arena(), &reports, report_load(test_arena(), found.gl_pathv[i], &error)),
                           "%s", error.message);
    }
    globfree(&found);
    FOR_EACH (report, &reports)
        FOR_EACH (note, &(*report)->notes)
            cr_assert(note->kind != NOTE_SKIPPED_STEP || allows_skipped_steps, "%s", note->text);
    return reports;
}

struct shimmed_run shimmed(const char *pattern, ...)
{
    const char *command = FORMATTED(pattern);
    struct shimmed_run run = {
        .outcome =
            sh("rm -rf reports; mkdir -m 1777 reports; exec env LD_PRELOAD=$SHIM FAULTLINE_REPORT_DIR=$PWD/reports %s",
               command)};
    run.reports = reports_in("reports");
    run.report = run.reports.count ? run.reports.items[0] : NULL;
    return run;
}

int variable_number(const char *name, int fallback)
{
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : fallback;
}

uint64_t random_below(uint64_t *state, uint64_t bound)
{
    *state = *state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (*state >> 24) % bound;
}

void assert_rate(const char *what, int count, int total, double claimed)
{
    enum { OTHER_COMPILERS_MARGIN = 5 };
    bool is_as_measured =
        !IS_AARCH64 && text_equal(sh("gcc -dumpversion; clang -dumpversion | cut -d. -f1").out, "12\n14\n");
    double share = (claimed - (is_as_measured ? 0 : OTHER_COMPILERS_MARGIN)) / 100, shortfall = share * total - count,
           variance = share * (1 - share) * total;
    cr_assert(total && (shortfall <= 1 || shortfall * shortfall <= variance),
              "%d of %d %s, where the manual says %.1f%%", count, total, what, claimed);
}

const char *unwrapped(const char *text)
{
    return text_replace(test_arena(), text, "\n    ", " ");
}

void assert_text(const char *text, const char *part, bool is_wanted, const char *file, int line)
{
    cr_assert(text && (text_contains(text, part) || text_contains(unwrapped(text), part)) == is_wanted,
              "%s:%d: expected %s\"%s\" in:\n%s", file, line, is_wanted ? "" : "no ", part, text ? text : "(nothing)");
}

const char *built_in_hint(const char *name)
{
    return text_trim(test_arena(),
                     must("sed -n '/^\\[hint %s\\]/,/^say/s/^say = //p' $ROOT/config/defaults/hints.conf", name));
}

void machine_lacks(const char *ability)
{
    cr_skip_test("this machine has no %s", ability);
}

void machine_require(const char *ability, const char *probe)
{
    if (sh("%s", probe).status != 0)
        machine_lacks(ability);
}

void tool_require(const char *name, const char *probe)
{
    if (sh("%s", probe).status == 0)
        return;
    cr_assert_null(getenv("TESTS_NEED_TOOLS"), "%s is missing, although `make deps test` installs it", name);
    cr_skip_test("%s is not installed", name);
}

void fetched_tool_require(const char *fetcher, const char *name, const char *probe)
{
    machine_require(fetcher, format("%s || command -v %s", probe, fetcher));
    tool_require(name, probe);
}

void attaching_require(void)
{
    machine_require("right to attach", "[ $(id -u) = 0 ] || ! grep -qs '[1-9]' /proc/sys/kernel/yama/ptrace_scope");
}

// Our own probe is under test too, so gdb has to agree with its no.
void watchpoints_require(void)
{
    machine_require("way to turn address randomisation off", "setarch -R true");
    if (watchpoint_probe() == TRACE_FINISHED)
        return;
    write_file("probe.c", "volatile int word;\nint main(void) { word = 1; }\n");
    const char *said = sh("gcc -g probe.c -o probe && gdb -nx -batch -ex 'watch word' -ex run ./probe").out;
    cr_assert(!text_contains(said, "Hardware watchpoint 1: word\n\nOld value"), "gdb has watchpoints here");
    machine_lacks("hardware watchpoints");
}

const char *preload_without_reporter(void)
{
    must("mkdir -p alone && cp $SHIM $BUILD/lib/libfaultline-errors.so alone");
    return "LD_PRELOAD=$PWD/alone/libfaultline.so:$PWD/alone/libfaultline-errors.so";
}

#include "core/commands/doctor/checkup.h"

#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/commands/run/preload.h"
#include "core/commands/run/run_folder.h"
#include "core/commands/why/inquiry.h"
#include "core/target/proc.h"
#include "core/trace/watchpoints.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

void checkup_find(struct checkup *checkup, enum finding_level level, const char *format, ...)
{
    static const char *const labels[] = {"ok", "note", "problem"};
    va_list arguments;
    va_start(arguments, format);
    buffer_printf(&checkup->findings, "%-9s%s\n", labels[level],
                  text_printable(checkup->arena, arena_vprintf(checkup->arena, format, arguments)));
    va_end(arguments);
    checkup->needs_mending |= level == BROKEN;
}

// The surest test is a real crash: of a shell, whose report goes into a folder that is removed afterwards.
static bool trial_crash_is_reported(const char *preload)
{
    SCOPED_ARENA(arena);
    struct run_folder folder;
    if (!run_folder_create(arena, &folder))
        return false;
    char *environment[] = {arena_printf(arena, "LD_PRELOAD=%s", preload),
                           arena_printf(arena, "FAULTLINE_REPORT_DIR=%s", folder.path), NULL};
    pid_t child = fork();
    if (child == 0) {
        dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        execle("/bin/sh", "sh", "-c", "kill -SEGV $$", NULL, environment);
        _exit(1);
    }
    waitpid(child, NULL, 0);
    glob_t reports;
    bool is_reported = glob(path_join(arena, folder.path, "*.json"), 0, NULL, &reports) == 0;
    globfree(&reports);
    return is_reported;
}

static void reporter_check(struct checkup *checkup)
{
    const char *preload = preload_list(checkup->settings);
    if (!preload)
        checkup_find(checkup, BROKEN, "the shim cannot be preloaded from this tree; reinstall or move it");
    else if (checkup->settings->disable)
        checkup_find(checkup, BROKEN, "Faultline is turned off by `disable`");
    else if (trial_crash_is_reported(preload))
        checkup_find(checkup, FINE, "a trial crash was reported");
    else
        checkup_find(checkup, BROKEN,
                     "a trial crash gave no full report: the reporter cannot start here, or /proc is missing");
}

// In a child, so that this process keeps its own personality, and survives a filter that kills for ptrace.
static void watching_check(struct checkup *checkup)
{
    enum { NO_FIXED_ADDRESSES = 100 };
    int status = -1, pid = fork();
    if (pid == 0)
        _exit(randomisation_turn_off() ? (int)watchpoint_probe() : NO_FIXED_ADDRESSES);
    if (pid < 0 || waitpid(pid, &status, 0) != pid)
        return;
    int result = WIFEXITED(status) ? WEXITSTATUS(status) : TRACE_DENIED;
    if (result == TRACE_FINISHED)
        checkup_find(checkup, FINE, "why can use a watchpoint");
    else
        checkup_find(checkup, LIMITED, "why can guard the heap, but use no watchpoint: %s",
                     result == NO_FIXED_ADDRESSES ? "address randomisation cannot be turned off; " RANDOMISATION_REMEDY
                                                  : rerun_failure_reason((enum trace_result)result));
}

void checkup_machine(struct checkup *checkup)
{
    static const char *const scopes[] = {NULL, "attach needs root or CAP_SYS_PTRACE",
                                         "attach, --hang-after and --timeout need CAP_SYS_PTRACE",
                                         "attach, --hang-after and --timeout cannot take stacks"};
    const struct settings *settings = checkup->settings;
    reporter_check(checkup);
    int scope = ptrace_scope();
    if (scope > 0 && scope < (int)COUNT_OF(scopes))
        checkup_find(checkup, LIMITED, "kernel.yama.ptrace_scope is %d, so %s; crash reports need no ptrace", scope,
                     scopes[scope]);
    else
        checkup_find(checkup, FINE, "no Yama policy restricts ptrace, which attach and --hang-after use");
    watching_check(checkup);
    FOR_EACH (problem, &settings->problems)
        checkup_find(checkup, BROKEN, "%s", *problem);
    if (!settings->problems.count)
        checkup_find(checkup, FINE, "config: %s",
                     settings->files.count ? strings_join(checkup->arena, &settings->files, ", ")
                                           : "no file, so the built-in rules apply");
    FOR_EACH (debug_dir, &settings->debug_dirs)
        if (access(*debug_dir, R_OK) != 0)
            checkup_find(checkup, BROKEN, "debug-dir %s cannot be read", *debug_dir);
    const char *folder = settings->report_dir;
    while (folder && access(folder, F_OK) != 0 && !text_equal(folder, "/") && *folder == '/')
        folder = path_folder(checkup->arena, folder);
    if (folder && (file_exists(folder) || access(folder, W_OK | X_OK) != 0))
        checkup_find(checkup, BROKEN, "report-dir %s cannot be written to", settings->report_dir);
}

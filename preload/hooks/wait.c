// The calls that reap a child. Under `faultline run` they tell it how the child died, and otherwise only forward.
#include "preload/crash/notice.h"
#include "preload/crash/symbol.h"
#include "preload/hooks/hooks.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>

struct reaped {
    int pid, status;
    unsigned flags;
    const struct rusage *usage; // or NULL
    int64_t since;              // with NOTICE_PID_IS_UNSURE
    const void *caller;         // or NULL
};

// `run` knows a death test by the function that waits for it.
static void caller_describe(const void *caller, struct wire_notice *notice)
{
    enum { NAME_BYTES_MAX = 256 };
    struct line text = {notice->text, NAME_BYTES_MAX, 0};
    line_add(&text, *notice_own_name() ? notice_own_name() : "a program");
    struct line path = {notice->text + text.length + 1, sizeof notice->text - NAME_BYTES_MAX, 0};
    const struct link_map *module = caller ? module_at(caller) : NULL;
    if (!module)
        return;
    if (*module->l_name)
        line_add(&path, module->l_name);
    else
        SYS_READLINK("/proc/self/exe", path.text, path.capacity - 1);
    notice->code_offset = (uint64_t)caller - 1 - module->l_addr;
}

// Apart, so that a wait has no large frame.
static __attribute__((noinline)) void death_tell(const struct reaped *child)
{
    struct wire_notice notice;
    struct rusage all = {0};
    notice_start(&notice, WIFSIGNALED(child->status) ? NOTICE_DEATH : NOTICE_EXIT);
    notice.parent = notice.pid;
    notice.pid = child->pid;
    notice.status = child->status;
    notice.flags = child->flags | (child->usage ? 0 : NOTICE_PEAK_IS_BOUND);
    notice.time_ns = child->since ? child->since : notice.time_ns;
    if (!child->usage && WTERMSIG(child->status) == SIGKILL)
        NOTICE_SYS(getrusage, RUSAGE_CHILDREN, &all);
    notice.number = (uint64_t)(child->usage ? child->usage : &all)->ru_maxrss;
    caller_describe(child->caller, &notice);
    notice_send(&notice);
}

static void reaping_note(struct reaped child)
{
    if (!is_under_run() || WIFSTOPPED(child.status) || WIFCONTINUED(child.status))
        return;
    if (WIFSIGNALED(child.status)) {
        long pid = SYS(getpid);
        uint64_t earlier = process_record.child_signals_pid == pid ? process_record.child_signals : 0;
        process_record.child_signals = earlier | SIGNAL_BIT(WTERMSIG(child.status));
        process_record.child_signals_pid = pid;
    }
    int code = WEXITSTATUS(child.status);
    bool is_exit_wanted = code == LOADER_STATUS || code == LOADER_VERSION_STATUS || (code && startup.is_under_why);
    if (WIFSIGNALED(child.status) ? WTERMSIG(child.status) != SIGPIPE : is_exit_wanted)
        death_tell(&child);
}

static unsigned options_flags(int options)
{
    return options & (int)(__WALL | __WCLONE) ? NOTICE_MAY_BE_TRACEE : 0;
}

// Only wait4 gives the child's size. Before glibc 2.31 it is no cancellation point, and so no stand-in for waitpid.
static bool wait4_serves_for_waitpid(void)
{
    static int verdict;
    if (!verdict)
        verdict = !libc_is_older("2.31") && (uint64_t)NEXT(waitpid) == symbol_in_libc("waitpid").address ? 1 : -1;
    return verdict > 0;
}

static pid_t wait4_noted(pid_t wanted, int *status, int options, struct rusage *usage, const void *caller)
{
    int own_status = 0;
    struct rusage own_usage;
    status = status ? status : &own_status;
    usage = usage ? usage : &own_usage;
    pid_t pid = NEXT(wait4)(wanted, status, options, usage);
    if (pid > 0)
        reaping_note((struct reaped){
            .pid = pid, .status = *status, .flags = options_flags(options), .usage = usage, .caller = caller});
    return pid;
}

static pid_t waitpid_noted(pid_t wanted, int *status, int options, const void *caller)
{
    if (wait4_serves_for_waitpid())
        return wait4_noted(wanted, status, options, NULL, caller);
    int own_status = 0;
    status = status ? status : &own_status;
    pid_t pid = NEXT(waitpid)(wanted, status, options);
    if (pid > 0)
        reaping_note((struct reaped){.pid = pid, .status = *status, .flags = options_flags(options), .caller = caller});
    return pid;
}

EXPORT pid_t wait(int *status)
{
    return is_under_run() ? waitpid_noted(-1, status, 0, NULL) : NEXT(wait)(status);
}

ONLY_IN_VERSION(wait, FIRST_LIBC_VERSION); // a library may have a variable of this name

EXPORT pid_t waitpid(pid_t wanted, int *status, int options)
{
    return is_under_run() ? waitpid_noted(wanted, status, options, __builtin_return_address(0))
                          : NEXT(waitpid)(wanted, status, options);
}

EXPORT pid_t wait3(int *status, int options, struct rusage *usage)
{
    return is_under_run() ? wait4_noted(-1, status, options, usage, NULL) : NEXT(wait3)(status, options, usage);
}

EXPORT pid_t wait4(pid_t wanted, int *status, int options, struct rusage *usage)
{
    return is_under_run() ? wait4_noted(wanted, status, options, usage, NULL)
                          : NEXT(wait4)(wanted, status, options, usage);
}

static __attribute__((noinline)) int waitid_noted(idtype_t sort, id_t id, siginfo_t *info, int options)
{
    siginfo_t own_info = {0};
    info = info ? info : &own_info;
    int result = NEXT(waitid)(sort, id, info, options);
    bool has_ended = result == 0 && info->si_pid &&
                     (info->si_code == CLD_EXITED || info->si_code == CLD_KILLED || info->si_code == CLD_DUMPED);
    if (has_ended)
        reaping_note(
            (struct reaped){.pid = info->si_pid,
                            .status = info->si_code == CLD_EXITED ? W_EXITCODE(info->si_status, 0) : info->si_status,
                            .flags = options_flags(options)});
    return result;
}

EXPORT int waitid(idtype_t sort, id_t id, siginfo_t *info, int options)
{
    if (!is_under_run() || (options & WNOWAIT))
        return NEXT(waitid)(sort, id, info, options);
    return waitid_noted(sort, id, info, options);
}

EXPORT int system(const char *command)
{
    bool was_open = mask_close();
    if (!was_open && !is_under_run())
        return NEXT(system)(command);
    int64_t since = notice_time();
    int status = NEXT(system)(command);
    if (was_open)
        mask_open();
    if (command && status != -1)
        reaping_note((struct reaped){.status = status, .flags = NOTICE_PID_IS_UNSURE, .since = since});
    return status;
}

// glibc keeps the child's id after the stream and its table of functions.
static int stream_child(const FILE *stream)
{
    const int *pid = (const int *)((const char *)(stream + 1) + sizeof(void *));
    return sys_readable((uint64_t)pid) ? *pid : 0;
}

EXPORT int pclose(FILE *stream)
{
    if (!is_under_run())
        return NEXT(pclose)(stream);
    int pid = stream_child(stream), status = NEXT(pclose)(stream);
    if (status != -1)
        reaping_note((struct reaped){.pid = pid, .status = status, .flags = NOTICE_PID_IS_UNSURE});
    return status;
}

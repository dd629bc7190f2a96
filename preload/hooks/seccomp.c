// A seccomp filter is written for the program's system calls. If ours could trip it, the shim stands down first.
#include "preload/crash/altstack.h"
#include "preload/crash/startup.h"
#include "preload/crash/stub.h"
#include "preload/crash/symbol.h"
#include "preload/hooks/before.h"
#include "preload/hooks/filter.h"
#include "preload/hooks/hooks.h"

#include <linux/seccomp.h>
#include <sys/prctl.h>

extern __attribute__((visibility("hidden"))) const uint32_t __start_system_calls[], __stop_system_calls[];
extern __attribute__((visibility("hidden"))) const uint32_t __start_notice_system_calls[], __stop_notice_system_calls[];

static bool filter_strikes_any(const struct sock_fprog *filter, const uint32_t *numbers, const uint32_t *end)
{
    for (; numbers < end; numbers++)
        if (filter_worst_verdict(filter, *numbers) == FILTER_STRIKES)
            return true;
    return false;
}

// Without these, the shim's handler can neither keep a signal pending nor let the process die.
static bool filter_suits_handler(const struct sock_fprog *filter)
{
    static const uint32_t calls[] = {SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn,    SYS_getpid,
                                     SYS_gettid,       SYS_tgkill,         SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo};
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        if (filter_worst_verdict(filter, calls[i]) != FILTER_ALLOWS)
            return false;
    return true;
}

// A report's calls may fail with an error, except those that its deadlines rest on.
static bool filter_suits_reports(const struct sock_fprog *filter)
{
    return !filter_strikes_any(filter, __start_system_calls, __stop_system_calls) &&
           filter_worst_verdict(filter, SYS_clone) != FILTER_STRIKES &&
           filter_worst_verdict(filter, SYS_futex) == FILTER_ALLOWS &&
           filter_worst_verdict(filter, SYS_clock_gettime) == FILTER_ALLOWS && filter_suits_handler(filter);
}

// As the guarded heap does for each block.
static bool filter_allows_remapping(const struct sock_fprog *filter)
{
    static const uint32_t calls[] = {SYS_mmap, SYS_munmap, SYS_mprotect, SYS_madvise, SYS_rt_sigprocmask};
    return !filter_strikes_any(filter, calls, calls + sizeof calls / sizeof *calls);
}

// The kernel refuses one that cannot be read, and libraries probe for seccomp that way.
static bool filter_is_readable(const struct sock_fprog *filter)
{
    return sys_readable((uint64_t)filter) && filter->len > 0 && filter->len <= BPF_MAXINSNS &&
           sys_readable((uint64_t)filter->filter) && sys_readable((uint64_t)&filter->filter[filter->len - 1]);
}

static void seccomp_precede(bool is_strict, uint64_t filter_address)
{
    const struct sock_fprog strict = {1, (struct sock_filter[]){BPF_STMT(BPF_RET, SECCOMP_RET_KILL)}};
    static bool has_left_handlers;
    const struct sock_fprog *filter = is_strict ? &strict : (const struct sock_fprog *)filter_address;
    if (startup.has_opt_in_library && !startup.may_not_remap && filter_is_readable(filter))
        startup.may_not_remap = !filter_allows_remapping(filter);
    if ((!startup.enabled && !has_left_handlers) || !filter_is_readable(filter))
        return;
    if (filter_strikes_any(filter, __start_notice_system_calls, __stop_notice_system_calls))
        startup.run_folder = NULL;
    if (filter_suits_reports(filter))
        return;
    mask_close();
    altstack_remove();
    startup.enabled = false;
    // Other threads may still have an open mask, which needs our handler.
    has_left_handlers = masks_stay_closed() && filter_suits_handler(filter);
    if (!has_left_handlers)
        stand_ins_refresh();
    if (filter_worst_verdict(filter, SYS_rt_sigprocmask) != FILTER_ALLOWS)
        masks_abandon();
}

static void prctl_precede(const uint64_t *arguments)
{
    if ((int)arguments[0] == PR_SET_SECCOMP)
        seccomp_precede((int)arguments[1] == SECCOMP_MODE_STRICT, arguments[2]);
}

BEFORE(prctl)
{
    prctl_precede(call->arguments);
    return NEXT_ADDRESS("prctl");
}

BEFORE(syscall)
{
    int number = (int)call->arguments[0], operation = (int)call->arguments[1], flags = (int)call->arguments[2];
    if (number == SYS_prctl)
        prctl_precede(call->arguments + 1);
    else if (number == SYS_seccomp && operation == SECCOMP_SET_MODE_FILTER)
        seccomp_precede(false, call->arguments[3]);
    else if (number == SYS_seccomp && operation == SECCOMP_SET_MODE_STRICT && !flags)
        seccomp_precede(true, 0);
    else if (number == SYS_rt_sigprocmask || number == SYS_execve || number == SYS_execveat)
        mask_close();
    return NEXT_ADDRESS("syscall");
}

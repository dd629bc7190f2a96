#include "preload/crash/signals.h"

#include "preload/crash/fatal.h"
#include "preload/crash/startup.h"
#include "preload/crash/stub.h"
#include "preload/crash/symbol.h"

enum { ABORT_SEARCH_WORDS = 64 };

static bool is_inside_abort(int number, const ucontext_t *context)
{
    if (number != SIGABRT)
        return false;
    struct symbol abort = symbol_in_libc("abort");
    const uint64_t *stack = (const uint64_t *)context_words(context)[CONTEXT_SP];
    for (int i = 0; i < ABORT_SEARCH_WORDS && sys_readable((uint64_t)&stack[i]); i++)
        // Its first byte would be a pointer, not a return address.
        if (return_address_strip(stack[i]) - abort.address - 1 < abort.size - 1)
            return true;
    return false;
}

// From 2.41, abort() unblocks its signal only after it has reset the action.
static bool abort_unblocks_first(void)
{
    return libc_is_older("2.41");
}

bool signal_counts_as_blocked(int number, const ucontext_t *context)
{
    return *sigset_word(&context->uc_sigmask) == OPEN_MASK &&
           !(is_inside_abort(number, context) && abort_unblocks_first());
}

// A sent signal that the program has blocked must stay pending: block it after all, and queue it again.
static void signal_defer(const siginfo_t *info, ucontext_t *context)
{
    sys_sigmask(SIG_BLOCK, FULL_MASK);
    *sigset_word(&context->uc_sigmask) = FULL_MASK;
    long pid = SYS(getpid), tid = SYS(gettid);
    if (info->si_code == SI_TKILL)
        SYS(rt_tgsigqueueinfo, pid, tid, info->si_signo, info);
    else // this reaches the whole process, but only our own tid may keep the sender
        SYS(rt_sigqueueinfo, tid, info->si_signo, info);
}

// Code that gets around the hooks takes our handler for an earlier one, and may call it or set it with any arguments.
static bool arguments_are_kernels(int number, const siginfo_t *info, const ucontext_t *context)
{
    return (uint64_t)info - FRAME_TO_INFO == (uint64_t)context - FRAME_TO_CONTEXT && sys_readable((uint64_t)info) &&
           info->si_signo == number;
}

void signal_on_default(int number, siginfo_t *info, ucontext_t *context)
{
    if (!arguments_are_kernels(number, info, context)) {
        action_reset(number);
        long pid = SYS(getpid), tid = SYS(gettid);
        SYS(tgkill, pid, tid, number);
        return;
    }
    bool was_sent = info->si_code <= 0;
    if (was_sent && *sigset_word(&context->uc_sigmask) == OPEN_MASK && !is_inside_abort(number, context)) {
        signal_defer(info, context);
        return;
    }
    // Process 1 ignores what is sent to it, so its abort() ends in a fault. From 2.41 that comes with all signals
    // blocked, and this is the last chance for a report.
    if (was_sent && SYS(getpid) == 1) {
        if (startup.enabled && is_inside_abort(number, context) && !abort_unblocks_first())
            fatal_report(info, context);
        return;
    }
    if (startup.enabled && (CRASH_SIGNALS & SIGNAL_BIT(number)))
        fatal_report(info, context);
    fatal_arrange_death(info, context);
}

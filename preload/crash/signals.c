#include "preload/crash/signals.h"

#include "preload/crash/disposition.h"
#include "preload/crash/fatal.h"
#include "preload/crash/symbol.h"

#include <string.h>

enum { ABORT_SEARCH_WORDS = 48, RAISE_FRAME_WORDS = 6 };

struct program_action program_actions[NSIG];
THREAD_LOCAL struct signal_thread signal_thread_state;

bool signal_in_vfork_child(void)
{
    struct signal_thread *thread = &signal_thread_state;
    if (thread->vfork_parent && thread->vfork_parent == SYS(getpid)) {
        thread->hidden = thread->hidden_before_vfork;
        thread->vfork_parent = 0;
    }
    return thread->vfork_parent;
}

void signal_mask_reveal(void)
{
    struct signal_thread *thread = signal_thread();
    if (thread->hidden)
        sys_sigmask(SIG_BLOCK, thread->hidden);
    thread->hidden = 0;
}

void signal_mask_conceal(void)
{
    uint64_t blocked = sys_sigmask(SIG_BLOCK, 0) & FAULT_SIGNALS;
    signal_thread()->hidden |= blocked;
    if (blocked)
        sys_sigmask(SIG_UNBLOCK, blocked);
}

static bool was_sent(const siginfo_t *info)
{
    return info->si_code <= 0;
}

// A sent signal that the program has blocked must stay pending: block it after all, and queue it again.
static void signal_defer(int number, const siginfo_t *info, ucontext_t *context)
{
    sys_sigmask(SIG_BLOCK, SIGNAL_BIT(number));
    *sigset_word(&context->uc_sigmask) |= SIGNAL_BIT(number);
    long pid = SYS(getpid), tid = SYS(gettid);
    if (info->si_code == SI_TKILL)
        SYS(rt_tgsigqueueinfo, pid, tid, number, info);
    else
        SYS(rt_sigqueueinfo, tid, number, info); // reaches the whole process; only our own tid may keep the sender
}

// A handler that raises its own signal again has it delivered as it returns, back at the faulting instruction.
static bool resumes_handled_fault(const struct signal_thread *thread, const siginfo_t *info, const ucontext_t *context)
{
    return was_sent(info) && thread->handled.instruction == (uint64_t)context->uc_mcontext.gregs[REG_RIP] &&
           thread->handled.stack_pointer == (uint64_t)context->uc_mcontext.gregs[REG_RSP] &&
           info->si_pid == SYS(getpid);
}

void signal_on_default(int number, siginfo_t *info, void *context)
{
    struct signal_thread *thread = signal_thread();
    if (was_sent(info) && (thread->hidden & SIGNAL_BIT(number))) {
        signal_defer(number, info, context);
    } else if (resumes_handled_fault(thread, info, context)) {
        siginfo_t fault = {.si_signo = thread->handled.number, .si_code = thread->handled.code};
        fault.si_addr = thread->handled.address;
        fatal_report_and_die(&fault, info, context);
    } else if (!was_sent(info) || SYS(getpid) != 1) { // process 1 ignores what is sent to it
        fatal_report_and_die(info, info, context);
    }
}

// When a handler returns into abort(), libc resets the action without our hooks and raises again.
// A plain raise(SIGABRT) goes on living, so look at who called raise.
static bool returns_into_abort(const siginfo_t *info, const ucontext_t *context)
{
    if (info->si_code != SI_TKILL || info->si_pid != SYS(getpid) || info->si_pid == 1)
        return false;
    struct symbol raise = symbol_in_libc("raise"), abort = symbol_in_libc("abort");
    const uint64_t *stack = (const uint64_t *)context->uc_mcontext.gregs[REG_RSP];
    for (int i = 0, raise_at = -1; i < ABORT_SEARCH_WORDS && sys_readable((uint64_t)&stack[i]); i++) {
        if (raise_at < 0 && stack[i] - raise.address < raise.size)
            raise_at = i;
        else if (raise_at >= 0 && i - raise_at <= RAISE_FRAME_WORDS && stack[i] - abort.address < abort.size)
            return true;
    }
    return false;
}

void signal_dispatch(int number, siginfo_t *info, ucontext_t *context)
{
    struct signal_thread *thread = signal_thread();
    if (thread->is_dying) {
        thread->is_dying = false;
        return;
    }
    uint64_t bit = SIGNAL_BIT(number);
    if (thread->hidden & bit) {
        signal_on_default(number, info, context);
        return;
    }
    struct program_action action = program_actions[number];
    if ((action.flags & SA_RESETHAND) && (bit & CRASH_SIGNALS))
        disposition_replace_handler(number, signal_on_default);

    uint64_t *saved_mask = sigset_word(&context->uc_sigmask);
    *saved_mask |= thread->hidden;
    thread->hidden |= action.hidden_mask | (action.flags & SA_NODEFER ? 0 : bit & FAULT_SIGNALS);
    bool is_fault = (bit & FAULT_SIGNALS) && !was_sent(info);

    action.handler(number, info, context);

    thread->hidden = *saved_mask & FAULT_SIGNALS;
    *saved_mask &= ~FAULT_SIGNALS;
    if (is_fault) {
        thread->handled.instruction = (uint64_t)context->uc_mcontext.gregs[REG_RIP];
        thread->handled.stack_pointer = (uint64_t)context->uc_mcontext.gregs[REG_RSP];
        thread->handled.address = info->si_addr;
        thread->handled.number = number;
        thread->handled.code = info->si_code;
    }
    if (number == SIGABRT && returns_into_abort(info, context))
        fatal_report_and_die(info, info, context);
}

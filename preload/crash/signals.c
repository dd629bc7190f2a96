#include "preload/crash/signals.h"

#include "preload/crash/disposition.h"
#include "preload/crash/fatal.h"
#include "preload/crash/symbol.h"

#include <string.h>

enum { ABORT_SEARCH_WORDS = 48, RAISE_FRAME_WORDS = 6 };

__attribute__((common)) struct program_action program_actions[NSIG]; // see reserve.h
bool signal_masks_bypass_libc;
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
    uint64_t blocked = sys_sigmask(SIG_BLOCK, 0) & signal_hideable(signal_thread());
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
    signal_thread()->unhideable |= SIGNAL_BIT(number);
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
static bool returns_into_abort(const ucontext_t *context)
{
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

// Whether another signal will reach us as soon as this handler returns.
static bool handler_is_due(const struct signal_thread *thread, const ucontext_t *context)
{
    uint64_t pending = 0;
    SYS(rt_sigpending, &pending, sizeof pending);
    pending &= ~(*sigset_word(&context->uc_sigmask) | thread->hidden);
    for (; pending; pending &= pending - 1) {
        void *handler = disposition_handler(__builtin_ctzll(pending) + 1);
        if (handler == (void *)signal_entry || handler == (void *)signal_on_default)
            return true;
    }
    return false;
}

// Reports an abort() whose handler has returned, once the signals that the handler held back have had their turn.
static void abort_finish(struct signal_thread *thread, const siginfo_t *info, ucontext_t *context)
{
    uint64_t stack_pointer = (uint64_t)context->uc_mcontext.gregs[REG_RSP];
    bool was_raised = info->si_signo == SIGABRT && info->si_code == SI_TKILL && info->si_pid == SYS(getpid);
    if ((!was_raised && thread->aborting_stack_pointer != stack_pointer) || !returns_into_abort(context))
        return;
    siginfo_t ending = {.si_signo = SIGABRT, .si_code = SI_TKILL};
    ending.si_pid = (pid_t)SYS(getpid);
    ending.si_uid = (uid_t)SYS(getuid);
    if (handler_is_due(thread, context))
        thread->aborting_stack_pointer = stack_pointer;
    else if (ending.si_pid != 1)
        fatal_report_and_die(&ending, &ending, context);
}

void signal_dispatch(int number, siginfo_t *info, ucontext_t *context)
{
    struct signal_thread *thread = signal_thread();
    if (thread->is_dying) {
        thread->is_dying = false;
        return;
    }
    uint64_t bit = SIGNAL_BIT(number);
    if (signal_masks_bypass_libc && !was_sent(info))
        thread->hidden &= ~bit; // hidden before that runtime was loaded
    if (thread->hidden & bit) {
        signal_on_default(number, info, context);
        return;
    }
    struct program_action action = program_actions[number];
    if ((action.flags & SA_RESETHAND) && (bit & CRASH_SIGNALS))
        disposition_replace_handler(number, signal_on_default);

    uint64_t *saved_mask = sigset_word(&context->uc_sigmask);
    uint64_t was_hidden = thread->hidden, was_blocked = *saved_mask;
    *saved_mask |= was_hidden;
    // The kernel has blocked the handler's mask, so that no signal in it could arrive before this point.
    uint64_t to_hide = (action.mask | (action.flags & SA_NODEFER ? 0 : bit)) & signal_hideable(thread);
    thread->hidden |= to_hide;
    if (to_hide)
        sys_sigmask(SIG_UNBLOCK, to_hide);
    bool is_fault = (bit & FAULT_SIGNALS) && !was_sent(info);

    action.handler(number, info, context);

    // What was really blocked stays so: we may have interrupted another handler before it hid its mask.
    thread->hidden = *saved_mask & ((was_hidden & was_blocked) | (signal_hideable(thread) & ~was_blocked));
    *saved_mask &= ~(thread->hidden & signal_hideable(thread) & ~was_blocked);
    if (is_fault) {
        thread->handled.instruction = (uint64_t)context->uc_mcontext.gregs[REG_RIP];
        thread->handled.stack_pointer = (uint64_t)context->uc_mcontext.gregs[REG_RSP];
        thread->handled.address = info->si_addr;
        thread->handled.number = number;
        thread->handled.code = info->si_code;
    }
    abort_finish(thread, info, context);
}

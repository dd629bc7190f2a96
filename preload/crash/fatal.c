#include "preload/crash/fatal.h"

#include "preload/crash/bare.h"
#include "preload/crash/disposition.h"
#include "preload/crash/hold.h"
#include "preload/crash/reserve.h"
#include "preload/crash/session.h"
#include "preload/crash/sys.h"

#include <string.h>

struct crash {
    const siginfo_t *cause;
    const ucontext_t *context;
    struct session *session;
    bool is_alone;
};

// The process whose crash is being reported. A vforked child shares this word with its parent.
static int crashing_pid;

static void crash_report(void *argument)
{
    struct crash *crash = argument;
    struct session *session = crash->session;
    uint64_t held_threads = hold_other_threads();
    crash->is_alone = !held_threads;

    session_prepare(session, WIRE_EVENT_CRASH);
    session->event.held_threads = held_threads;
    memcpy(session->event.registers, crash->context->uc_mcontext.gregs, sizeof session->event.registers);
    memcpy(session->event.siginfo, crash->cause, sizeof session->event.siginfo);
    enum session_outcome outcome = session_ask(session);
    session_close(session);
    if (outcome != SESSION_SUCCEEDED && session->may_print && !session->printed)
        bare_lines_print(crash->cause, (uint64_t)crash->context->uc_mcontext.gregs[REG_RIP],
                         session_outcome_text(outcome));
}

// Queueing the original siginfo keeps the status and the core as they would have been; raise() would not.
static void death_arrange(const siginfo_t *ending, ucontext_t *context, int pid)
{
    disposition_force_default(ending->si_signo);
    *sigset_word(&context->uc_sigmask) = ~SIGNAL_BIT(ending->si_signo);
    if (pid != 1) {
        long tid = SYS(gettid);
        if (SYS(rt_tgsigqueueinfo, pid, tid, ending->si_signo, ending) != 0)
            SYS(tgkill, pid, tid, ending->si_signo);
        return;
    }
    // Process 1 ignores signals that it sends itself, so it must fault again. Traps leave it past the instruction.
    if (ending->si_signo == SIGSYS)
        context->uc_mcontext.gregs[REG_RIP] -= 2;
    else if (ending->si_signo == SIGTRAP && ending->si_code == SI_KERNEL)
        context->uc_mcontext.gregs[REG_RIP] -= 1;
}

void fatal_report_and_die(const siginfo_t *cause, const siginfo_t *ending, ucontext_t *context)
{
    sys_sigmask(SIG_SETMASK, ~0ULL);
    int pid = (int)SYS(getpid);
    if (__atomic_exchange_n(&crashing_pid, pid, __ATOMIC_SEQ_CST) == pid) {
        hold_this_thread(context);
    } else {
        struct session *mapped = sys_map(sizeof *mapped);
        struct crash crash = {cause, context, mapped ? mapped : &reserve.session, false};
        // The stack that we were called on may be tiny.
        sys_call_on_stack(&crash, crash_report, crash.session->caller_stack + sizeof crash.session->caller_stack);
        if (mapped)
            SYS(munmap, mapped, sizeof *mapped);
        if (crash.is_alone)
            __atomic_store_n(&crashing_pid, 0, __ATOMIC_SEQ_CST);
    }
    death_arrange(ending, context, pid);
}

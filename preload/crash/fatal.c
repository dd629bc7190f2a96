#include "preload/crash/fatal.h"

#include "preload/crash/bare.h"
#include "preload/crash/hold.h"
#include "preload/crash/notice.h"
#include "preload/crash/reserve.h"
#include "preload/crash/session.h"
#include "preload/crash/startup.h"
#include "preload/crash/stub.h"
#include "preload/crash/sys.h"

#include <errno.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>

struct crash {
    const siginfo_t *cause;
    const ucontext_t *context;
    struct session *session;
    bool is_alone;
};

// Whose crash is being reported. A vforked child shares these with its parent.
static int crashing_pid, crashing_tid;
static bool reserve_is_taken;

static bool limit_allows_page(int resource)
{
    struct rlimit limit = {0};
    SYS(getrlimit, resource, &limit);
    return limit.rlim_cur >= sys_page_size();
}

static enum session_outcome reporter_ask(const struct crash *crash, uint64_t held_threads)
{
    struct session *session = crash->session;
    session->event.flags |= limit_allows_page(RLIMIT_CORE) && limit_allows_page(RLIMIT_FSIZE) ? WIRE_MAY_DUMP_CORE : 0U;
    session->event.subject = (uint64_t)context_words(crash->context);
    session->event.held_threads = held_threads;
    memcpy(session->event.registers, context_words(crash->context), sizeof session->event.registers);
    if (context_vectors(crash->context)) {
        memcpy(session->event.vectors, context_vectors(crash->context), sizeof session->event.vectors);
        session->event.flags |= WIRE_HAS_VECTORS;
    }
    memcpy(session->event.siginfo, crash->cause, sizeof session->event.siginfo);
    enum session_outcome outcome = session_ask(session);
    session_close(session);
    return outcome;
}

static void crash_report(void *argument)
{
    struct crash *crash = argument;
    struct holding holding = hold_other_threads();
    crash->is_alone = !holding.first && !holding.has_missed_one;
    session_prepare(crash->session, WIRE_EVENT_CRASH);
    // A thread that runs on could do what it never would have lived to do, so then there is no time for a report.
    enum session_outcome outcome = holding.has_missed_one ? SESSION_NO_TIME : reporter_ask(crash, holding.first);
    if (outcome == SESSION_SUCCEEDED)
        return;
    if (crash->cause->si_code <= 0 &&
        signal_is_childs(crash->cause->si_signo)) { // as in `unshare`, which can start nothing
        bare_explain_to_run(crash->cause->si_signo);
        return;
    }
    bare_tell_run(crash->cause->si_signo);
    if (crash->session->may_print && !crash->session->printed)
        bare_lines_print(crash->cause, context_words(crash->context)[CONTEXT_PC], session_outcome_text(outcome));
}

void fatal_report(const siginfo_t *cause, const ucontext_t *context)
{
    sys_sigmask(SIG_SETMASK, ~0ULL);
    int pid = (int)SYS(getpid);
    if (__atomic_exchange_n(&crashing_pid, pid, __ATOMIC_SEQ_CST) == pid) {
        hold_this_thread(context);
        return;
    }
    crashing_tid = (int)SYS(gettid);
    bool has_reserve = !__atomic_exchange_n(&reserve_is_taken, true, __ATOMIC_ACQUIRE);
    struct crash crash = {cause, context, has_reserve ? &reserve.session : sys_map(sizeof(struct session)), false};
    if (crash.session) // the stack that we were called on may be tiny
        sys_call_on_stack(&crash, crash_report, crash.session->caller_stack + sizeof crash.session->caller_stack);
    if (has_reserve)
        __atomic_store_n(&reserve_is_taken, false, __ATOMIC_RELEASE);
    if (crash.is_alone)
        __atomic_store_n(&crashing_pid, 0, __ATOMIC_SEQ_CST);
}

// It knows no seccomp, and takes a fault that is queued for one of its own.
static bool is_under_qemu_user(void)
{
    return startup.enabled && SYS(prctl, PR_GET_SECCOMP) == -EINVAL;
}

// Queueing the original siginfo keeps the status and the core as they would have been; raise() would not.
void fatal_arrange_death(const siginfo_t *cause, ucontext_t *context)
{
    long pid = SYS(getpid), tid = SYS(gettid);
    action_reset(cause->si_signo);
    *sigset_word(&context->uc_sigmask) = ~SIGNAL_BIT(cause->si_signo);
    if (pid != 1) {
        if (is_under_qemu_user() || SYS(rt_tgsigqueueinfo, pid, tid, cause->si_signo, cause) != 0)
            SYS(tgkill, pid, tid, cause->si_signo);
        return;
    }
    // Process 1 ignores signals that it sends itself, so it must fault again.
    context_rewind_trap(context, cause);
}

void fatal_await(void)
{
    int pid = __atomic_load_n(&crashing_pid, __ATOMIC_SEQ_CST);
    if (pid && pid == SYS(getpid) && crashing_tid != SYS(gettid))
        hold_until_death();
}

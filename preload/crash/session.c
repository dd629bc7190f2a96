#include "preload/crash/session.h"

#include "preload/crash/action.h"
#include "preload/crash/helper.h"
#include "preload/crash/notice.h"
#include "preload/crash/output.h"

#include <errno.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>

// How long the helper has, past the deadline, to kill the reporter and print its draft.
enum { HELPER_GRACE_MS = 2000, CLOSE_PATIENCE_MS = 1000, COPY_POLL_MS = 2 };

void session_prepare(struct session *session, enum wire_event_type type)
{
    session->may_print = !session->lingers && output_is_usable();
    session->printed = session->has_set_deadline = session->is_delivered = false;
    session->answer_length = session->draft_size = 0;
    long dumpable = SYS(prctl, PR_GET_DUMPABLE);
    session->event = (struct wire_event){
        .magic = WIRE_MAGIC,
        .version = WIRE_VERSION,
        .type = type,
        .flags = (session->may_print && output_is_terminal() ? WIRE_TERMINAL : 0U) |
                 (dumpable == 0 || dumpable == 2 ? WIRE_UNDUMPABLE : 0U) | (startup.secure ? WIRE_SECURE : 0U),
        .pid = (int32_t)SYS(getpid),
        .tid = (int32_t)SYS(gettid),
        .parent = is_under_run() ? (int32_t)NOTICE_SYS(getppid) : 0,
        .process = (uint64_t)&process_record,
        .thread_pointer = sys_thread_pointer(),
    };
    SYS(prctl, PR_GET_NAME, session->event.thread_name);
}

static bool phase_change(struct session *session, int from, int to)
{
    if (!__atomic_compare_exchange_n(&session->phase, &from, to, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
        return false;
    sys_futex_wake(&session->phase);
    return true;
}

static void helper_in_copy(void *argument)
{
    struct session *session = argument;
    helper_main(session);
    SYS(exit, (int)session->outcome << 1 | session->printed);
}

// qemu-user makes only threads and copies of a process. A copy serves for a crash, after which nothing changes.
static enum session_outcome copy_ask(struct session *session)
{
    int status = 0, never = 0;
    action_swap(SIGCHLD, (struct action){0}); // if that is ignored, there is no status to wait for
    session->event.flags |= WIRE_EMULATED;
    long copy = sys_clone(SIGCHLD, session->helper_stack + sizeof session->helper_stack, helper_in_copy, session, NULL);
    if (copy < 0)
        return SESSION_NOT_STARTED;
    while (SYS(wait4, copy, &status, WNOHANG) == 0) {
        if (sys_now_ms() >= session->deadline_ms + HELPER_GRACE_MS) {
            SYS(kill, copy, SIGKILL);
            return SESSION_TIMED_OUT;
        }
        sys_futex_wait(&never, 0, sys_now_ms() + COPY_POLL_MS);
    }
    session->printed = WEXITSTATUS(status) & 1;
    return WIFEXITED(status) ? (enum session_outcome)(WEXITSTATUS(status) >> 1) : SESSION_DIED;
}

enum session_outcome session_ask(struct session *session)
{
    session->outcome = SESSION_NOT_STARTED;
    session->deadline_ms = sys_now_ms() + startup.deadline_ms;
    if (!phase_change(session, SESSION_ANSWERED, SESSION_ASKED)) {
        session_close(session);
        session->phase = SESSION_ASKED;
        session->helper =
            sys_clone(CLONE_VM | CLONE_UNTRACED | CLONE_CHILD_CLEARTID,
                      session->helper_stack + sizeof session->helper_stack, helper_main, session, &session->phase);
        if (session->helper < 0)
            session->phase = SESSION_ENDED;
        if (session->helper == -EINVAL && session->event.type == WIRE_EVENT_CRASH)
            return copy_ask(session);
    }
    while (__atomic_load_n(&session->phase, __ATOMIC_ACQUIRE) == SESSION_ASKED) {
        int64_t limit = __atomic_load_n(&session->deadline_ms, __ATOMIC_RELAXED) + HELPER_GRACE_MS;
        if (sys_now_ms() >= limit) {
            SYS(kill, session->helper, SIGKILL);
            return session->is_delivered ? SESSION_SUCCEEDED : SESSION_TIMED_OUT;
        }
        sys_futex_wait(&session->phase, SESSION_ASKED, limit);
    }
    return session->is_delivered ? SESSION_SUCCEEDED : session->outcome;
}

void session_close(struct session *session)
{
    if (session->helper <= 0)
        return;
    phase_change(session, SESSION_ANSWERED, SESSION_CLOSING);
    int64_t limit = sys_now_ms() + CLOSE_PATIENCE_MS;
    for (int phase; (phase = __atomic_load_n(&session->phase, __ATOMIC_ACQUIRE)) && sys_now_ms() < limit;)
        sys_futex_wait(&session->phase, phase, limit);
    if (session->phase != SESSION_ENDED)
        SYS(kill, session->helper, SIGKILL);
    // The kernel clears the phase a moment before the helper can be reaped.
    for (limit += CLOSE_PATIENCE_MS; sys_now_ms() < limit; SYS(sched_yield))
        if (SYS(wait4, session->helper, 0, __WALL | WNOHANG) != 0)
            break;
    session->helper = 0;
}

const char *session_outcome_text(enum session_outcome outcome)
{
    if (outcome == SESSION_NO_TIME)
        return "a thread with every signal blocked could not be stopped for a report";
    if (outcome == SESSION_NOT_STARTED)
        return "the reporter could not be started";
    return outcome == SESSION_TIMED_OUT ? "the reporter passed its deadline" : "the reporter failed";
}

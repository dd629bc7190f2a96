// A handler of the program's that never returns from a fault. The shim does not run then, but the signal's frame is
// still on the stack when the handler leaves, and a reporter can tell from that what happened.
#include "preload/crash/action.h"
#include "preload/crash/altstack.h"
#include "preload/crash/hold.h"
#include "preload/crash/notice.h"
#include "preload/crash/signals.h"
#include "preload/crash/symbol.h"
#include "preload/hooks/before.h"
#include "preload/hooks/hooks.h"
#include "preload/record/ask.h"
#include "preload/record/errors.h"

enum { HANDLER_DEPTH_MAX = 48, PROBES_MAX = 16, EXIT_HEAD_START_MS = 1000 };

static bool has_crash_handler;
// Whose handler is exiting. A forked child starts anew.
static int exiting_pid, exiting_tid;
static int forking_pid; // whose handler has made a child, which has a copy of the signal's frame
static int64_t others_wait_until_ms;

void handler_note(int number)
{
    if (signal_is_watched(number) && (CRASH_SIGNALS & SIGNAL_BIT(number)))
        has_crash_handler = true;
}

static __attribute__((noinline)) bool has_signal_frame(struct call_site site)
{
    uint64_t addresses[HANDLER_DEPTH_MAX];
    size_t count = stack_capture(site, addresses, HANDLER_DEPTH_MAX);
    return count && action_is_restorer(addresses[count - 1]);
}

// Any other stack than the thread's own may be too small for a walk.
static bool is_in_handler(struct call_site site)
{
    return is_on_program_altstack(site.stack_pointer) ||
           (is_on_own_stack(site.stack_pointer) && has_signal_frame(site));
}

// Whether the reporter has taken it for a crash.
static bool leaving_report(enum wire_event_type type, struct call_site site, int status)
{
    char answer[2] = "";
    uint64_t mask = sys_sigmask(SIG_BLOCK, ~SIGNAL_BIT(HOLD_SIGNAL));
    ask_quietly(&(struct question){type, site, 0, (uint64_t)status, answer, sizeof answer});
    sys_sigmask(SIG_SETMASK, mask);
    return *answer == WIRE_IS_CRASH[0];
}

void handler_exit_await(void)
{
    int never = 0;
    if (!exiting_pid || !startup.enabled || exiting_pid != SYS(getpid) || exiting_tid == SYS(gettid))
        return;
    while (sys_now_ms() < __atomic_load_n(&others_wait_until_ms, __ATOMIC_RELAXED))
        sys_futex_wait(&never, 0, sys_now_ms() + EXIT_HEAD_START_MS / 100);
}

// The other threads run on, since the exit handlers may need them. But none may use the delay to exit first.
void handler_exit_precede(struct call_site site, int status)
{
    if (!has_crash_handler || !startup.enabled || !is_in_handler(site))
        return;
    int pid = (int)SYS(getpid);
    if (forking_pid && forking_pid != pid)
        return;
    if (exiting_pid != pid)
        __atomic_store_n(&others_wait_until_ms, sys_now_ms() + 2 * startup.deadline_ms, __ATOMIC_RELAXED);
    if (__atomic_exchange_n(&exiting_pid, pid, __ATOMIC_SEQ_CST) == pid)
        return;
    exiting_tid = (int)SYS(gettid);
    if (leaving_report(WIRE_EVENT_HANDLER_EXIT, site, status))
        errors_end();
    __atomic_store_n(&others_wait_until_ms, sys_now_ms() + EXIT_HEAD_START_MS, __ATOMIC_RELAXED);
}

static __attribute__((noinline)) void fork_precede(struct call_site site)
{
    if (is_in_handler(site) && (sys_sigmask(SIG_BLOCK, 0) & CRASH_SIGNALS))
        forking_pid = (int)SYS(getpid);
}

#define FORKS(name)                                                                                                    \
    BEFORE(name)                                                                                                       \
    {                                                                                                                  \
        if (has_crash_handler && startup.enabled)                                                                      \
            fork_precede(hooked_call_site(call));                                                                      \
        return NEXT_ADDRESS(#name);                                                                                    \
    }

FORKS(fork)
FORKS(vfork)

BEFORE(pthread_exit)
{
    handler_exit_precede(hooked_call_site(call), WIRE_NO_STATUS);
    return NEXT_ADDRESS("pthread_exit");
}

void handler_kill_precede(struct call_site site, int signal)
{
    bool is_for_ending = signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGQUIT;
    if (has_crash_handler && startup.enabled && is_for_ending && action_read(signal).handler == (void *)SIG_DFL)
        handler_exit_precede(site, WIRE_NO_STATUS);
}

// Most handlers that jump are probes. Each such place costs one reporter, so this is for test runs only.
static __attribute__((noinline)) void jump_precede(struct call_site site)
{
    static uint64_t probes[PROBES_MAX];
    static unsigned probe_count;
    for (unsigned i = 0; i < PROBES_MAX; i++)
        if (probes[i] == site.return_address)
            return;
    if (probe_count < PROBES_MAX && is_in_handler(site) && !leaving_report(WIRE_EVENT_HANDLER_JUMP, site, 0))
        probes[__atomic_fetch_add(&probe_count, 1, __ATOMIC_RELAXED) % PROBES_MAX] = site.return_address;
}

// Before glibc 2.34, libpthread has hidden versions, whose frames a handler that the jump lets in would see.
#define JUMPS(name)                                                                                                    \
    BEFORE(name)                                                                                                       \
    {                                                                                                                  \
        static void *next;                                                                                             \
        if (has_crash_handler && is_under_run())                                                                       \
            jump_precede(hooked_call_site(call));                                                                      \
        if (!next)                                                                                                     \
            next = module_self() ? symbol_next_of_any_version(#name) : NEXT_ADDRESS(#name);                            \
        return next;                                                                                                   \
    }

JUMPS(longjmp)
JUMPS(_longjmp)
JUMPS(siglongjmp)
JUMPS(__longjmp_chk)

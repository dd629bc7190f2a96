// The calls by which a program ends itself with a signal.
#include "preload/crash/altstack.h"
#include "preload/crash/notice.h"
#include "preload/crash/reserve.h"
#include "preload/crash/signals.h"
#include "preload/crash/stub.h"
#include "preload/crash/symbol.h"
#include "preload/hooks/before.h"
#include "preload/hooks/hooks.h"

// From glibc 2.41, abort() leaves a blocked SIGABRT blocked until it has removed our handler.
static bool abort_prepare(void)
{
    bool is_ours = startup.enabled && stand_in_is_set(SIGABRT);
    if (is_ours)
        sys_sigmask(SIG_UNBLOCK, SIGNAL_BIT(SIGABRT));
    else
        mask_close();
    return is_ours;
}

// A fiber's stack may be tiny, and the signal is delivered there unless a stack of ours takes it. An alternate
// stack's room is known, and leaving it for no reason would end gdb's backtrace there.
static bool may_lack_room(const struct hooked_call *call)
{
    bool is_on_fiber = own_stack.high && !is_on_own_stack((uint64_t)call) && !is_on_program_altstack((uint64_t)call);
    return altstack_is_cramped() || (is_on_fiber && (altstacks.are_withdrawn || altstacks.program_has_one));
}

BEFORE(__assert_fail)
{
    abort_prepare();
    return NEXT_ADDRESS("__assert_fail");
}

// A signal that finds no room for its frame turns into SIGSEGV, and without the shim it would need none.
BEFORE(abort)
{
    static bool spare_stack_is_taken;
    void (*next)(void *) = NEXT_ADDRESS("abort");
    if (abort_prepare() && may_lack_room(call)) {
        if (!__atomic_exchange_n(&spare_stack_is_taken, true, __ATOMIC_RELAXED))
            sys_call_on_stack(NULL, next, reserve.abort_stack + sizeof reserve.abort_stack);
        action_reset(SIGABRT);
    }
    return (void *)next;
}

static void room_ensure(int number)
{
    if (startup.enabled && signal_is_watched(number) && altstack_is_cramped() &&
        !(sys_sigmask(SIG_BLOCK, 0) & SIGNAL_BIT(number)) && stand_in_is_set(number))
        action_reset(number);
}

BEFORE(raise)
{
    room_ensure((int)call->arguments[0]);
    handler_kill_precede(hooked_call_site(call), (int)call->arguments[0]);
    if (is_under_run())
        kill_precede((int)SYS(getpid), (int)call->arguments[0]);
    return NEXT_ADDRESS("raise");
}

BEFORE(kill)
{
    room_ensure((int)call->arguments[1]);
    if (startup.enabled && (!call->arguments[0] || (int)call->arguments[0] == SYS(getpid)))
        handler_kill_precede(hooked_call_site(call), (int)call->arguments[1]);
    kill_precede((int)call->arguments[0], (int)call->arguments[1]);
    return NEXT_ADDRESS("kill");
}

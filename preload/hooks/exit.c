// The ordinary ways out of a process.
#include "preload/crash/fatal.h"
#include "preload/crash/notice.h"
#include "preload/crash/symbol.h"
#include "preload/hooks/before.h"
#include "preload/hooks/hooks.h"

// A thread that a crash could not stop must not turn it into an exit.
static void crash_await(void)
{
    fatal_await();
    handler_exit_await();
}

static __attribute__((noinline)) void run_tell(enum notice_type type)
{
    struct wire_notice notice;
    notice_start(&notice, type);
    notice_send(&notice);
}

// libc's own calls of exit, as from errx, pass no hook.
__attribute__((destructor)) static void exit_follow(void)
{
    handler_exit_precede(CALL_SITE, WIRE_NO_STATUS);
    crash_await();
    if (is_under_run())
        run_tell(NOTICE_OWN_EXIT);
}

static void sudden_exit_precede(const struct hooked_call *call)
{
    int status = (int)call->arguments[0] & 0xff;
    handler_exit_precede(hooked_call_site(call), status);
    crash_await();
    if (status && is_under_run() && startup.is_watched && SYS(gettid) != SYS(getpid))
        run_tell(NOTICE_WATCHDOG_EXIT);
    if ((status == LOADER_STATUS || status == LOADER_VERSION_STATUS) && is_under_run())
        run_tell(NOTICE_OWN_EXIT);
}

BEFORE(_exit)
{
    sudden_exit_precede(call);
    return NEXT_ADDRESS("_exit");
}

BEFORE(_Exit)
{
    sudden_exit_precede(call);
    return NEXT_ADDRESS("_Exit");
}

BEFORE(exit)
{
    handler_exit_precede(hooked_call_site(call), (int)call->arguments[0] & 0xff);
    return NEXT_ADDRESS("exit");
}

BEFORE(quick_exit)
{
    handler_exit_precede(hooked_call_site(call), (int)call->arguments[0] & 0xff);
    return NEXT_ADDRESS("quick_exit");
}

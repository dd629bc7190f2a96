// The calls that end a process by a signal or a timer. `faultline run` must know a kill on purpose from one for lack of
// memory, and looks at a process that may hang just before it is ended.
#include "preload/crash/notice.h"
#include "preload/crash/symbol.h"
#include "preload/hooks/before.h"
#include "preload/hooks/hooks.h"

#include <fcntl.h>
#include <sys/time.h>
#include <unistd.h>

enum { LOOK_PATIENCE_MS = 5000, LOOK_POLL_MS = 2, MARKER_PATH_MAX = 256, TIME_LIMIT_MIN_MS = 500 };

static bool marker_exists(const char *path)
{
    return NOTICE_SYS(faccessat, AT_FDCWD, path, F_OK) == 0;
}

static void look_await(const char *marker)
{
    int never = 0;
    for (int64_t limit = sys_now_ms() + LOOK_PATIENCE_MS; marker_exists(marker) && sys_now_ms() < limit;)
        sys_futex_wait(&never, 0, sys_now_ms() + LOOK_POLL_MS);
}

static __attribute__((noinline)) void kill_tell(int victim, int signal)
{
    struct wire_notice notice;
    notice_start(&notice, NOTICE_KILL);
    notice.parent = notice.pid;
    notice.pid = victim ? victim : -(int)NOTICE_SYS(getpgid, 0);
    notice.status = signal;
    if (signal_is_childs(signal))
        notice.flags |= NOTICE_PASSES_ON;
    char marker[MARKER_PATH_MAX];
    struct line path = LINE_IN(marker);
    line_add(&path, startup.run_folder);
    line_add(&path, notice.pid < 0 ? "/-" : "/");
    line_add_number(&path, (uint64_t)(notice.pid < 0 ? -(int64_t)notice.pid : notice.pid), 10, 1);
    if (startup.is_watched && notice.pid != notice.parent && marker_exists(marker))
        notice.flags |= NOTICE_IS_AWAITED;
    notice_send(&notice);
    if (notice.flags & NOTICE_IS_AWAITED)
        look_await(marker);
}

void kill_precede(int victim, int signal)
{
    bool ends_hangs = signal == SIGTERM || signal == SIGALRM || signal == SIGPROF;
    if (is_under_run() && (signal == SIGKILL || (ends_hangs && startup.is_watched)))
        kill_tell(victim, signal);
}

BEFORE(killpg)
{
    if ((int)call->arguments[0] >= 0)
        kill_precede(-(int)call->arguments[0], (int)call->arguments[1]);
    return NEXT_ADDRESS("killpg");
}

// pytest-timeout sets its alarm before the test's body starts. One that is set in there is the test's own.
static bool is_in_test_call(void)
{
    for (char **entry = environ; entry && *entry; entry++)
        if (strncmp(*entry, "PYTEST_CURRENT_TEST=", strlen("PYTEST_CURRENT_TEST=")) == 0)
            return text_past(*entry, " (call)");
    return false;
}

static __attribute__((noinline)) void timer_tell(uint64_t milliseconds)
{
    static bool is_told;
    bool is_time_limit = milliseconds >= TIME_LIMIT_MIN_MS;
    if (!is_time_limit && !is_told)
        return;
    is_told = is_time_limit;
    struct wire_notice notice;
    notice_start(&notice, NOTICE_TIMER);
    notice.number = is_time_limit ? milliseconds : 0;
    notice.flags = is_time_limit && is_in_test_call() ? NOTICE_IN_TEST_CALL : 0;
    notice_send(&notice);
}

BEFORE(alarm)
{
    if (is_under_run() && startup.is_watched)
        timer_tell((uint32_t)call->arguments[0] * 1000ULL);
    return NEXT_ADDRESS("alarm");
}

ONLY_IN_VERSION(alarm, FIRST_LIBC_VERSION); // a library may have a variable of this name

BEFORE(setitimer)
{
    const struct itimerval *timer = (const struct itimerval *)call->arguments[1];
    if (is_under_run() && startup.is_watched && (int)call->arguments[0] == ITIMER_REAL &&
        sys_readable((uint64_t)timer) && sys_readable((uint64_t)&timer->it_value.tv_usec))
        timer_tell((uint64_t)timer->it_value.tv_sec * 1000 + (uint64_t)timer->it_value.tv_usec / 1000);
    return NEXT_ADDRESS("setitimer");
}

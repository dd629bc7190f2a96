#include "preload/crash/helper.h"

#include "preload/crash/output.h"
#include "preload/crash/startup.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LINGER_MS = 1000, REAP_PATIENCE_MS = 500, SPARE_DESCRIPTORS = 8, CLOSE_ONE_BY_ONE_MAX = 4096 };

struct launch {
    int socket;
    bool may_be_quick, failed;
};

static void descriptors_close_from(int first)
{
    if (SYS(close_range, first, ~0U, 0) != 0)
        for (int descriptor = first; descriptor < CLOSE_ONE_BY_ONE_MAX; descriptor++)
            SYS(close, descriptor);
}

// libc sets limits with this call too, so filters such as systemd's allow it, where they kill for setrlimit.
static void limit_set(int resource, struct rlimit limit)
{
    SYS(prlimit64, 0, resource, &limit, NULL);
}

static void limits_raise(void)
{
    static const int resources[] = {RLIMIT_NOFILE, RLIMIT_AS, RLIMIT_DATA, RLIMIT_FSIZE, RLIMIT_NPROC};
    for (size_t i = 0; i < sizeof resources / sizeof *resources; i++) {
        struct rlimit limit = {0};
        if (SYS(getrlimit, resources[i], &limit) == 0 && limit.rlim_cur != limit.rlim_max)
            limit_set(resources[i], (struct rlimit){limit.rlim_max, limit.rlim_max});
    }
}

// This descriptor table is a copy, so closing some takes nothing from the program.
static bool socket_pair_open(struct session *session, int ends[2])
{
    long spare = SYS_OPEN("/", O_PATH);
    long result = SYS(socketpair, AF_UNIX, SOCK_SEQPACKET, 0, ends);
    SYS(close, spare);
    if (result != -EMFILE)
        return result == 0;
    for (int descriptor = 1; descriptor <= SPARE_DESCRIPTORS; descriptor++)
        SYS(close, STDERR_FILENO + descriptor);
    if (session->bequest <= STDERR_FILENO + SPARE_DESCRIPTORS)
        session->bequest = -1;
    return SYS(socketpair, AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0;
}

static void program_exec(struct line folder, const char *name)
{
    line_add(&folder, name);
    const char *arguments[] = {folder.text, WIRE_REPORTER_COMMAND, NULL};
    SYS(execve, folder.text, arguments, startup.variables);
}

static void reporter_exec(void *argument)
{
    struct launch *launch = argument;
    SYS(prctl, PR_SET_PDEATHSIG, SIGKILL);
    // Whatever the reporter or its loader prints must not reach the program's files.
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        SYS_DUP2(launch->socket, descriptor);
    descriptors_close_from(STDERR_FILENO + 1);
    limit_set(RLIMIT_CORE, (struct rlimit){0});
    struct rlimit stack = {0};
    if (SYS(getrlimit, RLIMIT_STACK, &stack) == 0 && stack.rlim_cur < 8 << 20) {
        stack.rlim_cur = stack.rlim_max < 8 << 20 ? stack.rlim_max : 8 << 20;
        limit_set(RLIMIT_STACK, stack);
    }

    char path[PATH_MAX];
    struct line folder = LINE_IN(path);
    startup_library_folder(&folder);
    if (launch->may_be_quick)
        program_exec(folder, WIRE_QUICK_REPORTER_PATH);
    program_exec(folder, WIRE_REPORTER_PATH);
    launch->failed = true;
}

static void reporter_end(struct session *session)
{
    SYS(kill, session->reporter, SIGKILL);
    int64_t limit = sys_now_ms() + REAP_PATIENCE_MS;
    uint64_t child_signal = SIGNAL_BIT(SIGCHLD);
    // An unreaped reporter, or the worker that dies with it, would turn up in the wait calls of a subreaper.
    for (long reaped; (reaped = SYS(wait4, -1, 0, __WALL | WNOHANG)) >= 0 && sys_now_ms() < limit;)
        if (!reaped)
            SYS(rt_sigtimedwait, &child_signal, 0, &(struct timespec){.tv_nsec = 1000000}, sizeof child_signal);
}

static bool reporter_start(struct session *session)
{
    int ends[2] = {-1, -1};
    limits_raise();
    SYS(prctl, PR_SET_CHILD_SUBREAPER, 1);
    if (!socket_pair_open(session, ends))
        return false;
    // That one cannot load a library, which other events may need.
    bool may_be_quick = session->event.type == WIRE_EVENT_CRASH && !(session->event.flags & WIRE_IS_RETRY);
    struct launch launch = {.socket = ends[1], .may_be_quick = may_be_quick};
    session->reporter =
        sys_clone(CLONE_VM | CLONE_VFORK | (session->event.flags & WIRE_EMULATED ? 0 : CLONE_UNTRACED) | SIGCHLD,
                  session->launch_stack + sizeof session->launch_stack, reporter_exec, &launch, NULL);
    SYS(close, ends[1]);
    session->socket = ends[0];
    if (launch.failed)
        reporter_end(session);
    if (session->lingers) {
        // Our copies would keep the program's pipes and sockets from closing.
        SYS_DUP2(session->socket, STDIN_FILENO);
        session->socket = STDIN_FILENO;
        descriptors_close_from(STDIN_FILENO + 1);
    }
    session->event.flags |= WIRE_BRINGS_FILES;
    return session->reporter > 0 && !launch.failed;
}

// The first works in its own process, which is quicker. The second leaves the work to others, and can outlive them.
static void reporter_retry(struct session *session)
{
    int64_t left = session->deadline_ms - sys_now_ms();
    if (!session->retry_ms || left <= 0 || (session->outcome != SESSION_DIED && session->outcome != SESSION_TIMED_OUT))
        return;
    SYS(close, session->socket);
    session->retry_ms = 0;
    session->event.flags |= WIRE_IS_RETRY;
    session->event.number = (uint64_t)left;
    if (!reporter_start(session))
        return;
    enum session_outcome second = helper_serve(session);
    session->outcome = second == SESSION_FAILED ? session->outcome : second;
    reporter_end(session);
}

static bool question_await(struct session *session)
{
    __atomic_store_n(&session->phase, SESSION_ANSWERED, __ATOMIC_RELEASE);
    sys_futex_wake(&session->phase);
    int64_t limit = sys_now_ms() + LINGER_MS;
    while (__atomic_load_n(&session->phase, __ATOMIC_ACQUIRE) == SESSION_ANSWERED && sys_now_ms() < limit)
        sys_futex_wait(&session->phase, SESSION_ANSWERED, limit);
    int phase = SESSION_ANSWERED;
    __atomic_compare_exchange_n(&session->phase, &phase, SESSION_CLOSING, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    return phase == SESSION_ASKED;
}

static void draft_print(struct session *session)
{
    char text[128];
    struct line note = LINE_IN(text);
    line_add(&note, "\nNote: ");
    line_add(&note, session_outcome_text(session->outcome));
    line_add(&note, "; this is what it had found.\n");
    session->printed = output_write(session->draft, session->draft_size) && output_write(text, note.length);
}

void helper_main(void *argument)
{
    struct session *session = argument;
    // A lingering helper outlives the thread that asked first, and ends by itself.
    if (!session->lingers)
        SYS(prctl, PR_SET_PDEATHSIG, SIGKILL);
    session->bequest = -1;
    session->retry_ms = 0;
    if (!reporter_start(session))
        return;
    do
        session->outcome = helper_serve(session);
    while (session->lingers && session->outcome == SESSION_SUCCEEDED && question_await(session));
    reporter_end(session);
    reporter_retry(session);
    if (session->outcome != SESSION_SUCCEEDED && session->may_print && !session->printed && session->draft_size)
        draft_print(session);
}

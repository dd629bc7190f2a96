#include "core/commands/run/command.h"

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/path.h"
#include "core/commands/run/descendants.h"
#include "core/commands/run/inheritance.h"
#include "core/commands/run/job.h"
#include "core/commands/run/watch.h"
#include "core/debuginfo/program.h"
#include "core/target/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MS = 50, EXIT_TIMED_OUT = 124, EXIT_SIGNALLED = 128 };

struct supervision {
    struct intake *intake;
    struct ending ending;
    struct job job;
    bool was_asked_to_stop, has_ended;
};

// Past libc, since a shim in this process would take it for a crash of ours.
static void signal_self(int number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    syscall(SYS_rt_sigaction, number, &(struct sigaction){0}, NULL, sizeof(uint64_t));
    syscall(SYS_tgkill, getpid(), getpid(), number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    sigprocmask(SIG_BLOCK, &only, NULL);
}

static struct wire_notice start_notice(struct arena *arena, char **command, const char *path)
{
    struct wire_notice notice = {.type = NOTICE_START, .parent = getpid(), .time_ns = clock_now_ns()};
    struct buffer text = buffer_in(arena);
    buffer_add(&text, path ? path : command[0]);
    for (char **word = command; *word && text.length + 1 + strlen(*word) < sizeof notice.text; word++) {
        buffer_repeat(&text, '\0', 1);
        buffer_add(&text, *word);
    }
    notice.number = text.length < sizeof notice.text ? text.length + 1 : 0;
    memcpy(notice.text, text.text, notice.number);
    const char *library_path = getenv("LD_LIBRARY_PATH");
    if (library_path)
        notice_add_library_path(&notice, library_path, path_current_directory(arena));
    return notice;
}

// The command stays in our process group, so the terminal treats us both alike.
static void command_start(struct supervision *supervision, const char *preload, const sigset_t *mask)
{
    SCOPED_ARENA(arena);
    struct ending *ending = &supervision->ending;
    char **command = supervision->intake->command;
    const char *path = program_find(arena, command[0]);
    path = path && *path != '/' ? path_join(arena, path_current_directory(arena), path) : path;
    struct wire_notice notice = start_notice(arena, command, path);
    const char *interpreter = path ? program_interpreter(arena, path) : NULL;
    bool would_refuse_shim = path && program_is_32_bit(arena, interpreter ? interpreter : path);
    if (*preload && !would_refuse_shim)
        setenv("LD_PRELOAD", preload, 1);
    int ends[2] = {-1, -1};
    struct timers timers = timers_take();
    sighandler_t on_child = signal(SIGCHLD, SIG_DFL); // if it were ignored, the status would be lost
    ending->pid = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (ending->pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); // the one signal that we cannot forward
        signal(SIGCHLD, on_child);
        timers_set(&timers);
        sigprocmask(SIG_SETMASK, mask, NULL);
        execvp(command[0], command);
        _exit(write(ends[1], &errno, sizeof errno) < 0);
    }
    int cause = errno;
    close(ends[1]);
    if (ending->pid < 0 || read(ends[0], &ending->exec_error, sizeof ending->exec_error) < 0)
        ending->exec_error = cause;
    close(ends[0]);
    notice.pid = supervision->intake->command_pid = ending->pid;
    tree_note_command(ending->pid);
    intake_note(supervision->intake, &notice);
}

static void stop_follow(struct supervision *supervision, int pid, int status)
{
    // A thread that was too slow to stop for a look is still ours, and stops now.
    if (process_release_late(pid, status))
        return;
    // Whoever sent the command alone a SIGSTOP will continue it alone, too. But a shell must get its terminal back.
    bool is_of_job =
        WSTOPSIG(status) != SIGSTOP || supervision->was_asked_to_stop || job_is_in_foreground(&supervision->job);
    if (pid == supervision->ending.pid && is_of_job) {
        bool wants_terminal = WSTOPSIG(status) == SIGTTIN || WSTOPSIG(status) == SIGTTOU;
        if (wants_terminal && !supervision->job.lent_group) {
            job_lend_terminal(&supervision->job, pid);
            if (supervision->job.lent_group)
                return;
        }
        job_reclaim_terminal(&supervision->job);
        signal_self(WSTOPSIG(status));
    }
    supervision->was_asked_to_stop = false;
}

// Past libc, since a shim in this process would tell an outer run of deaths that we account for.
static bool child_reap(struct supervision *supervision)
{
    siginfo_t info = {0};
    if (waitid(P_ALL, 0, &info, WEXITED | WSTOPPED | WNOHANG | WNOWAIT | __WALL) != 0 || !info.si_pid)
        return false;
    struct wire_notice notice = {.type = NOTICE_DEATH, .pid = info.si_pid, .parent = getpid()};
    bool is_ours = notice.pid == supervision->ending.pid || tree_has_child(notice.pid, &notice.time_ns);
    struct rusage usage;
    if (syscall(SYS_wait4, notice.pid, &notice.status, WNOHANG | WUNTRACED | __WALL, &usage) <= 0)
        return true;
    if (WIFSTOPPED(notice.status)) {
        stop_follow(supervision, notice.pid, notice.status);
        return true;
    }
    notice.number = (uint64_t)usage.ru_maxrss;
    bool is_our_kill = supervision->ending.timed_out && WTERMSIG(notice.status) == SIGKILL;
    if (is_ours && !is_our_kill && !supervision->ending.exec_error)
        intake_note(supervision->intake, &notice);
    if (notice.pid == supervision->ending.pid) {
        supervision->ending.status = notice.status;
        supervision->has_ended = true;
    }
    return true;
}

static void signal_forward(struct supervision *supervision, const struct signalfd_siginfo *info)
{
    struct ending *ending = &supervision->ending;
    int number = (int)info->ssi_signo, sender = (int)info->ssi_pid;
    bool is_sent = info->ssi_code <= 0;
    if (number == SIGCHLD || (is_sent && sender == getpid())) // the latter is a SIGPIPE for a line of ours
        return;
    if (!is_sent && (number == SIGTTIN || number == SIGTTOU) && supervision->job.lent_group) {
        job_keep_terminal(&supervision->job);
        return;
    }
    supervision->was_asked_to_stop |= number == SIGTSTP;
    ending->was_signalled_through_us |= number != SIGWINCH && number != SIGCONT && number != SIGTSTP;
    // The terminal's signals reach the whole group, except the hang-up that a session leader gets.
    int group = job_detached_group(ending->pid);
    if (group && (!is_sent || number == SIGCONT)) {
        kill(-group, number);
    } else if ((is_sent && sender != ending->pid) || number == SIGALRM || (number == SIGHUP && getsid(0) == getpid())) {
        if (supervision->intake->watch && number == SIGTERM)
            watch_precede_kill(supervision->intake->watch, ending->pid);
        kill(ending->pid, number);
    }
}

static void events_await(struct supervision *supervision, int signals)
{
    const struct run_folder *folder = &supervision->intake->folder;
    struct pollfd sources[] = {{signals, POLLIN, 0}, {folder->urgent_pipe, POLLIN, 0}, {folder->socket, POLLIN, 0}};
    poll(sources, COUNT_OF(sources), TICK_MS);
    for (struct signalfd_siginfo info; read(signals, &info, sizeof info) == sizeof info;)
        signal_forward(supervision, &info);
}

static void hangs_watch(struct supervision *supervision, double seconds)
{
    const struct settings *settings = supervision->intake->settings;
    struct watch *watch = supervision->intake->watch;
    if (settings->timeout > 0 && !supervision->ending.timed_out && seconds >= settings->timeout) {
        supervision->ending.timed_out = true;
        watch_end_all(watch);
    } else if (settings->hang_after > 0) {
        watch_poll(watch, seconds);
    }
}

// A key that has ended the command was meant for the whole job.
static void interrupt_share(struct supervision *supervision)
{
    int number = WTERMSIG(supervision->ending.status);
    if (!supervision->job.lent_group || (number != SIGINT && number != SIGQUIT))
        return;
    supervision->ending.was_signalled_through_us = true;
    kill(0, number);
}

struct ending supervise(struct intake *intake, const char *preload)
{
    SCOPED_ARENA(arena);
    struct supervision supervision = {.intake = intake, .job = job_start()};
    sigset_t all, inherited;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &inherited);
    int signals = signalfd(-1, &all, SFD_NONBLOCK | SFD_CLOEXEC);
    descriptor_defer_close(arena, signals);
    if (signals < 0)
        return (struct ending){.exec_error = errno};
    command_start(&supervision, preload, &inherited);
    int output = output_bookmark();
    descriptor_defer_close(arena, output);
    if (!intake->is_for_why)
        channels_give_up(intake->settings);
    for (double start = clock_now_seconds(); supervision.ending.pid > 0; events_await(&supervision, signals)) {
        while (child_reap(&supervision))
            continue;
        if (supervision.has_ended)
            break;
        intake_poll(intake);
        job_lend_terminal(&supervision.job, supervision.ending.pid);
        if (intake->watch)
            hangs_watch(&supervision, clock_now_seconds() - start);
    }
    struct ending *ending = &supervision.ending;
    ending->is_of_broken_pipe = WIFSIGNALED(ending->status) && WTERMSIG(ending->status) == SIGPIPE &&
                                !ending->was_signalled_through_us && !outputs_may_be_closed(output);
    interrupt_share(&supervision);
    job_end(&supervision.job);
    process_release_all(false);
    return supervision.ending;
}

int ending_repeat(const struct ending *ending)
{
    if (ending->timed_out)
        return EXIT_TIMED_OUT;
    if (!WIFSIGNALED(ending->status))
        return WEXITSTATUS(ending->status);
    prctl(PR_SET_DUMPABLE, 0); // a core of ours would replace the command's
    signal_self(WTERMSIG(ending->status));
    return EXIT_SIGNALLED + WTERMSIG(ending->status);
}

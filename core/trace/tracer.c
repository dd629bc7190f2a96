#include "core/trace/tracer.h"

#include "core/base/clock.h"
#include "core/base/signals.h"
#include "core/base/table.h"
#include "core/commands/why/input.h"
#include "core/debuginfo/program.h"
#include "core/target/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_NS = 100 * 1000 * 1000, STOPS_PER_CHECK = 256 };

// A thread. A new one may stop before or after its parent has told of it, and must wait for both.
struct task {
    int tid;
    bool is_alive, is_announced, has_started;
    struct history *history;
    unsigned passing; // see history_see_signal
    struct handled_signal handled;
};

struct tracing {
    struct arena *arena;
    struct trace_purpose purpose;
    struct table tasks_by_tid;
    struct VECTOR_OF(struct task *) tasks;
    int root;
    bool has_root_ended, has_lost_watchpoint, has_met_exclusive_access;
};

// Returns 0 in the child, once that is traced, and -1 on failure.
static int traced_fork(long more_options)
{
    long options = more_options | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC |
                   PTRACE_O_EXITKILL;
    int gate[2], pid = pipe2(gate, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid < 0)
        return -1;
    char byte = 0;
    if (pid == 0) {
        close(gate[1]);
        if (read(gate[0], &byte, 1) != 1)
            _exit(1);
        return 0;
    }
    bool is_traced = ptrace(PTRACE_SEIZE, pid, NULL, (void *)options) == 0 && write(gate[1], &byte, 1) == 1;
    close(gate[0]);
    close(gate[1]);
    if (!is_traced)
        waitpid(pid, NULL, __WALL);
    return is_traced ? pid : -1;
}

enum trace_result watchpoint_probe(void)
{
    static volatile uint64_t word;
    int pid = traced_fork(0), status = 0;
    if (pid == 0) {
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        raise(SIGUSR1);
        word = 1;
        _exit(0);
    }
    if (pid < 0)
        return TRACE_DENIED;
    struct watchpoint points[WATCHPOINT_COUNT] = {{WATCH_STORES, (uintptr_t)&word, sizeof word}};
    bool has_fired = waitpid(pid, &status, __WALL) == pid && WIFSTOPPED(status) &&
                     architecture.watchpoints_set(pid, points) && ptrace(PTRACE_CONT, pid, NULL, NULL) == 0 &&
                     waitpid(pid, &status, __WALL) == pid && WIFSTOPPED(status) && WSTOPSIG(status) == SIGTRAP;
    if (WIFSTOPPED(status) && kill(pid, SIGKILL) == 0)
        waitpid(pid, NULL, __WALL);
    return has_fired ? TRACE_FINISHED : TRACE_NO_WATCHPOINTS;
}

static struct task *task_of(struct tracing *tracing, int tid)
{
    void **slot = table_slot(tracing->arena, &tracing->tasks_by_tid, (uint64_t)tid);
    if (!*slot)
        *slot = *VECTOR_PUSH(tracing->arena, &tracing->tasks, ARENA_NEW(tracing->arena, struct task));
    struct task *task = *slot;
    if (!task->is_alive)
        *task = (struct task){.tid = tid, .is_alive = true};
    return task;
}

static void task_end(struct task *task)
{
    history_release(task->history);
    *task = (struct task){0};
}

// Neither a new thread nor a new program has the watchpoints of the old.
static void task_arm_and_run(struct tracing *tracing, const struct task *task)
{
    if (task->history && !history_arm(task->history, task->tid, 0) && errno != ESRCH)
        tracing->has_lost_watchpoint = true;
    ptrace(PTRACE_CONT, task->tid, NULL, NULL);
}

static int event_message(int tid)
{
    unsigned long message = 0;
    ptrace(PTRACE_GETEVENTMSG, tid, NULL, &message);
    return (int)message;
}

static void child_announce(struct tracing *tracing, const struct task *parent, int event)
{
    int tid = event_message(parent->tid);
    if (!tid)
        return;
    struct task *child = task_of(tracing, tid);
    child->history = event == PTRACE_EVENT_FORK ? history_copy(parent->history, tid) : history_share(parent->history);
    child->is_announced = true;
    if (child->has_started)
        task_arm_and_run(tracing, child);
}

static void exec_see(struct tracing *tracing, struct task *task)
{
    SCOPED_ARENA(arena);
    int former = event_message(task->tid); // a thread that calls exec takes over its leader's id
    if (former && former != task->tid)
        task_end(task_of(tracing, former));
    history_release(task->history);
    task->passing = 0;
    task->handled = (struct handled_signal){0};
    task->history = tracing->purpose.vigil ? history_start(tracing->purpose.vigil, task->tid) : NULL;
    const char *program = process_executable(arena, task->tid);
    // A process can have only one tracer.
    if (!task->history && program && program_uses_ptrace(arena, program) &&
        ptrace(PTRACE_DETACH, task->tid, NULL, NULL) == 0)
        task_end(task);
    else
        task_arm_and_run(tracing, task);
}

static enum __ptrace_request resumption_of(const struct task *task)
{
    return task->passing ? PTRACE_SINGLESTEP : PTRACE_CONT;
}

static void signal_see(struct tracing *tracing, struct task *task, int signal)
{
    if (tracing->purpose.catch && signal_is_crash(signal) &&
        catch_see_signal(tracing->purpose.catch, task->tid, &task->handled)) {
        ptrace(PTRACE_DETACH, task->tid, NULL, (void *)(intptr_t)signal);
        task_end(task);
        return;
    }
    errno = 0;
    enum stop_outcome outcome =
        task->history ? history_see_signal(task->history, task->tid, signal, &task->passing) : STOP_IS_PROGRAMS;
    if (outcome == STOP_LOSES_WATCH)
        tracing->has_lost_watchpoint |= errno != ESRCH;
    else if (outcome == STOP_AT_EXCLUSIVE_ACCESS)
        tracing->has_met_exclusive_access = true;
    else
        ptrace(resumption_of(task), task->tid, NULL, (void *)(intptr_t)(outcome == STOP_IS_OURS ? 0 : signal));
}

static void stop_handle(struct tracing *tracing, struct task *task, int status)
{
    int event = status >> 16, signal = WSTOPSIG(status);
    if (!task->has_started) {
        task->has_started = true;
        if (task->is_announced)
            task_arm_and_run(tracing, task);
    } else if (event == PTRACE_EVENT_EXEC) {
        exec_see(tracing, task);
    } else if (event == PTRACE_EVENT_STOP) {
        ptrace(signal == SIGTRAP ? resumption_of(task) : PTRACE_LISTEN, task->tid, NULL, NULL);
    } else if (event == PTRACE_EVENT_EXIT) {
        catch_see_exit(tracing->purpose.catch, task->tid, event_message(task->tid), &task->handled);
        ptrace(PTRACE_CONT, task->tid, NULL, NULL);
    } else if (event) {
        child_announce(tracing, task, event);
        ptrace(PTRACE_CONT, task->tid, NULL, NULL);
    } else {
        signal_see(tracing, task, signal);
    }
}

// Returns whether there was one.
static bool event_handle(struct tracing *tracing)
{
    int status, tid = waitpid(-1, &status, __WALL | WNOHANG);
    if (tid <= 0)
        return false;
    if (WIFSTOPPED(status))
        stop_handle(tracing, task_of(tracing, tid), status);
    else
        task_end(task_of(tracing, tid));
    tracing->has_root_ended |= tid == tracing->root && !WIFSTOPPED(status);
    return true;
}

static enum trace_result events_follow(struct tracing *tracing, double deadline)
{
    static const int awaited[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(awaited); i++)
        sigaddset(&signals, awaited[i]);
    while (!tracing->has_root_ended) {
        int handled = 0;
        while (handled < STOPS_PER_CHECK && !tracing->has_root_ended && event_handle(tracing))
            handled++;
        bool is_idle = handled < STOPS_PER_CHECK && !tracing->has_root_ended;
        int signal = sigtimedwait(&signals, NULL, &(struct timespec){0, is_idle ? POLL_NS : 0});
        if (signal > 0 && signal != SIGCHLD)
            return TRACE_INTERRUPTED;
        if (tracing->has_lost_watchpoint)
            return TRACE_NO_WATCHPOINTS;
        if (tracing->has_met_exclusive_access)
            return TRACE_EXCLUSIVE_ACCESS;
        if (clock_now_seconds() > deadline)
            return TRACE_TOO_SLOW;
    }
    return TRACE_FINISHED;
}

// A task that is killed may just have made another, which shows itself by its first stop.
static void tasks_kill(struct tracing *tracing)
{
    for (bool is_any_alive = true; is_any_alive;) {
        is_any_alive = false;
        FOR_EACH (task, &tracing->tasks) {
            if ((*task)->is_alive && kill((*task)->tid, SIGKILL) != 0)
                task_end(*task);
            is_any_alive |= (*task)->is_alive;
        }
        int status;
        for (int tid, flags = is_any_alive ? 0 : WNOHANG; (tid = waitpid(-1, &status, __WALL | flags)) > 0;
             flags = WNOHANG) {
            struct task *task = task_of(tracing, tid);
            is_any_alive |= WIFSTOPPED(status);
            if (WIFSTOPPED(status))
                ptrace(PTRACE_CONT, tid, NULL, (void *)SIGKILL); // even a killed one stops at its exit
            else
                task_end(task);
        }
    }
}

enum trace_result command_trace(char **command, const sigset_t *mask, struct trace_purpose purpose, double seconds)
{
    SCOPED_ARENA(arena);
    struct silence silence = silence_start();
    struct tracing tracing = {
        .arena = arena, .purpose = purpose, .root = traced_fork(purpose.catch ? PTRACE_O_TRACEEXIT : 0)};
    if (tracing.root == 0) {
        struct rlimit core;
        if (getrlimit(RLIMIT_CORE, &core) == 0) // the first run's stays
            setrlimit(RLIMIT_CORE, &(struct rlimit){0, core.rlim_max});
        silence_apply(&silence);
        sigprocmask(SIG_SETMASK, mask, NULL);
        execvp(command[0], command);
        _exit(1);
    }
    enum trace_result result = TRACE_DENIED;
    if (tracing.root > 0) {
        task_of(&tracing, tracing.root)->has_started = true;
        result = events_follow(&tracing, clock_now_seconds() + seconds);
        if (!tracing.has_root_ended) // it may not be traced any more
            kill(tracing.root, SIGKILL);
        tasks_kill(&tracing);
    }
    silence_stop(&silence);
    return result;
}

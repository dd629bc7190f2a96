#include "core/trace/tracer.h"

#include "core/base/clock.h"
#include "core/base/signals.h"
#include "core/base/table.h"
#include "core/debuginfo/program.h"
#include "core/target/proc.h"
#include "core/target/stopped_thread.h"
#include "core/trace/watchpoints.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_NS = 100 * 1000 * 1000, STOPS_PER_CHECK = 256, GRACE_SECONDS = 10 };

struct tracing {
    struct arena *arena;
    const struct trace_client *client;
    void *context;
    struct table tasks_by_tid;
    struct VECTOR_OF(struct task *) tasks, held;
    int root, root_status;
    unsigned task_count;
    bool has_root_ended, has_lost_watchpoint, has_met_exclusive_access;
};

int traced_fork(long more_options)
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

static void task_end(const struct tracing *tracing, struct task *task)
{
    if (task->state)
        tracing->client->release(task->state);
    *task = (struct task){0};
}

static bool task_is_watched(const struct task *task)
{
    for (int i = 0; i < WATCHPOINT_COUNT; i++)
        if (task->points[i].address)
            return true;
    return false;
}

// The kernel gives neither a new thread nor a new program the watchpoints of the old.
static void task_arm_and_run(struct tracing *tracing, const struct task *task)
{
    if (task_is_watched(task) && !watchpoints_arm(task) && errno != ESRCH)
        tracing->has_lost_watchpoint = true;
    ptrace(PTRACE_CONT, task->tid, NULL, NULL);
}

static int event_message(int tid)
{
    unsigned long message = 0;
    ptrace(PTRACE_GETEVENTMSG, tid, NULL, &message);
    return (int)message;
}

static void child_announce(struct tracing *tracing, struct task *parent, int event)
{
    int tid = event_message(parent->tid);
    if (!tid)
        return;
    struct task *child = task_of(tracing, tid);
    if (parent->state && tracing->client->inherit)
        child->state = tracing->client->inherit(parent->state, tid, event != PTRACE_EVENT_FORK);
    if (event == PTRACE_EVENT_CLONE && tracing->client->precede_thread) {
        tracing->client->precede_thread(parent);
        if (task_is_watched(parent) && !watchpoints_arm(parent) && errno != ESRCH)
            tracing->has_lost_watchpoint = true;
    }
    child->number = ++tracing->task_count;
    memcpy(child->points, parent->points, sizeof child->points);
    child->is_announced = true;
    if (child->has_started)
        task_arm_and_run(tracing, child);
}

static void exec_see(struct tracing *tracing, struct task *task)
{
    SCOPED_ARENA(arena);
    int former = event_message(task->tid); // a thread that calls exec takes over its leader's id
    if (former && former != task->tid)
        task_end(tracing, task_of(tracing, former));
    int tid = task->tid;
    task_end(tracing, task);
    task_of(tracing, tid)->has_started = true;
    if (tracing->client->see_exec)
        tracing->client->see_exec(tracing->context, task);
    const char *program = process_executable(arena, task->tid);
    // A process can have only one tracer.
    if (!task->state && program && program_uses_ptrace(arena, program) &&
        ptrace(PTRACE_DETACH, task->tid, NULL, NULL) == 0)
        task_end(tracing, task);
    else
        task_arm_and_run(tracing, task);
}

static enum __ptrace_request resumption_of(const struct task *task)
{
    return task->stepped_points ? PTRACE_SINGLESTEP : PTRACE_CONT;
}

// Only under a tracer does such a signal interrupt a call.
static bool signal_is_ignored(int tid, int signal)
{
    bool is_by_default = signal == SIGCHLD || signal == SIGURG || signal == SIGWINCH;
    return process_has_signal_in(tid, "SigIgn", signal) ||
           (is_by_default && !process_has_signal_in(tid, "SigCgt", signal));
}

static void signal_see(struct tracing *tracing, struct task *task, int signal)
{
    unsigned hits = 0;
    errno = 0;
    enum stop_outcome outcome = task_is_watched(task) ? watchpoints_see_signal(task, signal, &hits) : STOP_IS_PROGRAMS;
    if (outcome == STOP_LOSES_WATCH) {
        tracing->has_lost_watchpoint |= errno != ESRCH;
    } else if (outcome == STOP_AT_EXCLUSIVE_ACCESS) {
        tracing->has_met_exclusive_access = true;
    } else if (outcome == STOP_IS_OURS) {
        tracing->client->see_hits(task, hits);
        if (!task_is_watched(task) && !watchpoints_arm(task)) // the client has given its points up
            tracing->has_lost_watchpoint |= errno != ESRCH;
        if (task->held_until_ns)
            VECTOR_PUSH(tracing->arena, &tracing->held, task);
        else
            ptrace(resumption_of(task), task->tid, NULL, NULL);
    } else if (tracing->client->see_signal && tracing->client->see_signal(tracing->context, task, signal)) {
        ptrace(PTRACE_DETACH, task->tid, NULL, (void *)(intptr_t)signal);
        task_end(tracing, task);
    } else {
        if (signal_is_ignored(task->tid, signal))
            stopped_thread_restart_call(task->tid, &(struct waiting_call){.number = -1});
        ptrace(PTRACE_CONT, task->tid, NULL, (void *)(intptr_t)signal);
    }
}

static bool trap_take(int tid)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)tid, &info, WSTOPPED | WNOHANG | WNOWAIT | __WALL) == 0 && info.si_status == SIGTRAP &&
           waitpid(tid, NULL, __WALL) == tid;
}

// A thread can crash on another's store before the trap of that store has been heard of.
static void finished_accesses_see(struct tracing *tracing, const struct task *crashed)
{
    int64_t deadline = clock_now_ns() + (WATCHPOINTS_TRAP_FIRST ? POLL_NS : 0); // for a step to end
    FOR_EACH (entry, &tracing->tasks) {
        struct task *task = *entry;
        bool may_have_accessed = WATCHPOINTS_TRAP_FIRST ? task->touched_points : task_is_watched(task);
        if (task == crashed || task->state != crashed->state || !may_have_accessed)
            continue;
        bool is_taken;
        while (!(is_taken = trap_take(task->tid)) && clock_now_ns() < deadline)
            sched_yield();
        if (is_taken)
            signal_see(tracing, task, SIGTRAP);
    }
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
        tracing->client->see_exit(tracing->context, task, event_message(task->tid));
        ptrace(PTRACE_CONT, task->tid, NULL, NULL);
    } else if (event) {
        child_announce(tracing, task, event);
        ptrace(PTRACE_CONT, task->tid, NULL, NULL);
    } else {
        if (signal != SIGTRAP && signal_is_crash(signal) && task_is_watched(task))
            finished_accesses_see(tracing, task);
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
        task_end(tracing, task_of(tracing, tid));
    if (tid == tracing->root && !WIFSTOPPED(status)) {
        tracing->has_root_ended = true;
        tracing->root_status = status;
    }
    return true;
}

// Returns how long it is until the next one is due.
static int64_t held_tasks_resume(struct tracing *tracing)
{
    int64_t now = clock_now_ns(), wait_ns = POLL_NS;
    for (size_t i = tracing->held.count; i-- > 0;) {
        struct task *task = tracing->held.items[i];
        if (task->held_until_ns > now) {
            wait_ns = task->held_until_ns - now < wait_ns ? task->held_until_ns - now : wait_ns;
            continue;
        }
        if (task->held_until_ns) // else it has been killed meanwhile
            ptrace(resumption_of(task), task->tid, NULL, NULL);
        task->held_until_ns = 0;
        tracing->held.items[i] = tracing->held.items[--tracing->held.count];
    }
    return wait_ns;
}

static bool has_served(const struct tracing *tracing, const struct trace_request *request)
{
    return (tracing->client->is_done && tracing->client->is_done(tracing->context)) ||
           (!tracing->has_root_ended && request->should_end && request->should_end(request->watch));
}

static enum trace_result events_follow(struct tracing *tracing, const struct trace_request *request)
{
    double deadline = clock_now_seconds() + request->seconds;
    enum trace_result result = TRACE_FINISHED;
    static const int awaited[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(awaited); i++)
        sigaddset(&signals, awaited[i]);
    while (!tracing->has_root_ended) {
        int handled = 0;
        while (handled < STOPS_PER_CHECK && !tracing->has_root_ended && event_handle(tracing))
            handled++;
        if (has_served(tracing, request))
            break;
        bool is_idle = handled < STOPS_PER_CHECK && !tracing->has_root_ended;
        int64_t wait_ns = held_tasks_resume(tracing);
        siginfo_t info;
        int signal = sigtimedwait(&signals, &info, &(struct timespec){0, is_idle ? wait_ns : 0});
        if (signal > 0 && signal != SIGCHLD) {
            if (result == TRACE_INTERRUPTED || !request->forwards_signal)
                return TRACE_INTERRUPTED;
            if (info.si_code != SI_KERNEL && !tracing->has_root_ended) // the terminal's has reached it too
                kill(tracing->root, signal);
            result = TRACE_INTERRUPTED;
            deadline = clock_now_seconds() + GRACE_SECONDS;
        }
        if (tracing->has_lost_watchpoint)
            return TRACE_NO_WATCHPOINTS;
        if (tracing->has_met_exclusive_access)
            return TRACE_EXCLUSIVE_ACCESS;
        if (clock_now_seconds() > deadline)
            return result == TRACE_INTERRUPTED ? result : TRACE_TOO_SLOW;
    }
    return result;
}

// A task that is killed may just have made another, which shows itself by its first stop.
static void tasks_kill(struct tracing *tracing)
{
    for (bool is_any_alive = true; is_any_alive;) {
        is_any_alive = false;
        FOR_EACH (task, &tracing->tasks) {
            if ((*task)->is_alive && kill((*task)->tid, SIGKILL) != 0)
                task_end(tracing, *task);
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
                task_end(tracing, task);
        }
    }
}

enum trace_result command_trace(const struct trace_request *request)
{
    SCOPED_ARENA(arena);
    static const struct trace_client bystander = {0};
    const struct trace_client *client = request->client ? request->client : &bystander;
    struct tracing tracing = {arena, client, request->context,
                              .root =
                                  request->is_untraced ? -1 : traced_fork(client->see_exit ? PTRACE_O_TRACEEXIT : 0)};
    if (tracing.root < 0 && !request->client)
        tracing.root = fork();
    if (tracing.root < 0)
        return request->client ? TRACE_DENIED : TRACE_NOT_STARTED;
    if (tracing.root == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        request->prepare(request->argument);
        execvp(request->command[0], request->command);
        _exit(1);
    }
    task_of(&tracing, tracing.root)->has_started = true;
    enum trace_result result = events_follow(&tracing, request);
    if (request->status)
        *request->status = tracing.has_root_ended ? tracing.root_status : W_EXITCODE(0, SIGKILL);
    if (!tracing.has_root_ended) // it may not be traced any more
        kill(tracing.root, SIGKILL);
    tasks_kill(&tracing);
    return result;
}

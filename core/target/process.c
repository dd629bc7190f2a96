#include "core/target/process.h"

#include "core/base/file.h"
#include "core/base/table.h"
#include "core/base/text.h"
#include "core/target/cut_transfer.h"
#include "core/target/proc.h"
#include "core/target/sleeper.h"
#include "core/target/stopped_thread.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROUNDS_MAX = 8, STOP_PAUSE_US = 200, STOP_TRIES = 5000, LOOKS_PER_THREAD = 20, LOOKS_MAX = 1000 };

struct tracee {
    int tid, status; // that of its stop, once it has stopped
    struct waiting_call before_stop;
};

struct tracing {
    int memory, tries_left, looks_left;
    struct VECTOR_OF(struct tracee) tracees;
    struct VECTOR_OF(struct stack_copy) sleepers_stacks;
};

static bool process_read(struct target *target, uint64_t address, void *buffer, size_t size)
{
    const struct tracing *tracing = target->state;
    if (pread(tracing->memory, buffer, size, (off_t)address) != (ssize_t)size)
        return false;
    FOR_EACH (stack, &tracing->sleepers_stacks) {
        uint64_t start = address > stack->start ? address : stack->start;
        uint64_t end = address + size < stack->start + stack->size ? address + size : stack->start + stack->size;
        if (start < end)
            memcpy((char *)buffer + (start - address), stack->bytes + (start - stack->start), end - start);
    }
    return true;
}

// Looks before it waits: an exit status is not ours to take. Every thread gets one try, even if another took them all.
static bool stop_await(struct tracing *tracing, struct tracee *tracee)
{
    for (;; usleep(STOP_PAUSE_US)) {
        siginfo_t info = {0};
        if (waitid(P_PID, (id_t)tracee->tid, &info, WSTOPPED | WEXITED | WNOHANG | WNOWAIT | __WALL) != 0 ||
            (info.si_pid && info.si_code != CLD_TRAPPED))
            return false;
        if (info.si_pid && waitpid(tracee->tid, &tracee->status, __WALL | WNOHANG) > 0)
            return true;
        if (tracing->tries_left-- <= 0)
            return false;
    }
}

// A call that the stop broke off returns EINTR or one of the kernel's own codes. Any other was over, and no wait.
static bool call_was_waiting(const struct registers *registers)
{
    enum { RESTART_CODE_FIRST = 512, RESTART_CODE_LAST = 516 };
    uint64_t code = -registers->values[REGISTER_RESULT];
    return code == EINTR || (code >= RESTART_CODE_FIRST && code <= RESTART_CODE_LAST);
}

static void thread_add(struct target *target, const struct tracee *tracee)
{
    struct target_thread thread;
    if (!stopped_thread_read(tracee->tid, &thread))
        return;
    thread.name = process_thread_name(target->arena, tracee->tid);
    if (!STOPS_REWIND_SYSTEM_CALLS && !call_was_waiting(&thread.registers))
        thread.system_call = -1;
    VECTOR_PUSH(target->arena, &target->threads, thread);
}

// False if it is to be stopped. A running thread may be about to sleep, so it gets a moment for that.
static bool sleeper_add(struct target *target, struct tracee *tracee)
{
    struct tracing *tracing = target->state;
    for (int i = 0; i < LOOKS_PER_THREAD; i++) {
        struct target_thread thread;
        struct stack_copy stack;
        tracee->before_stop = waiting_call_read(tracee->tid);
        if (call_survives_stop(&tracee->before_stop))
            return false;
        if (tracee->before_stop.number >= 0 &&
            sleeper_read(target->arena, tracee->tid, tracing->memory, &tracee->before_stop, &thread, &stack)) {
            thread.name = process_thread_name(target->arena, tracee->tid);
            VECTOR_PUSH(target->arena, &target->threads, thread);
            VECTOR_PUSH(target->arena, &tracing->sleepers_stacks, stack);
            return true;
        }
        if (tracing->looks_left-- <= 0)
            break;
        usleep(STOP_PAUSE_US);
    }
    return false;
}

// Returns how many threads are new, or -1 with errno set if none could be had.
static int threads_hold(struct target *target, struct table *seen)
{
    struct tracing *tracing = target->state;
    size_t first = tracing->tracees.count, seen_before = seen->count;
    int cause = ESRCH;
    struct thread_ids ids = process_thread_ids(target->arena, target->pid);
    FOR_EACH (tid, &ids) {
        void **slot = table_slot(target->arena, seen, (uint64_t)*tid);
        struct tracee tracee = {.tid = *tid};
        if (*slot)
            continue;
        *slot = target;
        if (sleeper_add(target, &tracee))
            continue;
        if (ptrace(PTRACE_SEIZE, *tid, NULL, NULL) == 0 && ptrace(PTRACE_INTERRUPT, *tid, NULL, NULL) == 0)
            VECTOR_PUSH(target->arena, &tracing->tracees, tracee);
        else
            cause = errno;
    }
    for (size_t i = first; i < tracing->tracees.count; i++)
        if (stop_await(tracing, &tracing->tracees.items[i]))
            thread_add(target, &tracing->tracees.items[i]);
    errno = tracing->tracees.count ? ETIMEDOUT : cause;
    return target->threads.count ? (int)(seen->count - seen_before) : -1;
}

// The stop must not show in what a system call returns.
static bool tracee_release(const struct tracee *tracee)
{
    if (cut_transfer_begin(tracee->tid, tracee->status))
        return true;
    stopped_thread_restart_call(tracee->tid, &tracee->before_stop);
    return ptrace(PTRACE_DETACH, tracee->tid, NULL, (void *)(intptr_t)stop_held_signal(tracee->status)) == 0;
}

void process_release(struct target *target)
{
    struct tracing *tracing = target->state;
    FOR_EACH (tracee, &tracing->tracees)
        if (tracee->status)
            tracee_release(tracee);
    tracing->tracees.count = 0;
}

bool process_release_late(int tid, int status)
{
    return cut_transfer_go_on(tid, status) || tracee_release(&(struct tracee){tid, status, {.number = -1}});
}

void process_release_all(bool is_patient)
{
    cut_transfers_await(is_patient ? 0 : 1);
}

bool process_only_waits(int pid)
{
    SCOPED_ARENA(arena);
    struct thread_ids ids = process_thread_ids(arena, pid);
    FOR_EACH (tid, &ids) {
        int64_t call = waiting_call_read(*tid).number;
        if (call < 0 || call == SYS_futex)
            return false;
    }
    return true;
}

static void process_release_deferred(void *target)
{
    process_release(target);
}

static void refusal_explain(struct arena *arena, int pid, int cause, struct error *error)
{
    const char *state = proc_status_field(arena, pid, "State");
    long tracer = strtol(proc_status_field(arena, pid, "TracerPid"), NULL, 10);
    bool has_ended =
        !*state || *state == 'X' || (*state == 'Z' && text_equal(proc_status_field(arena, pid, "Threads"), "1"));
    if (cause == ESRCH)
        error_set(error, "there is no process %d", pid);
    else if (has_ended)
        error_set(error, "process %d has ended", pid);
    else if (cause == ETIMEDOUT)
        error_set(error, "process %d did not stop; it may be waiting for a disk", pid);
    else if (tracer)
        error_set(error, "process %d is already traced by process %ld", pid, tracer);
    else
        error_set(error, "ptrace of process %d is not permitted%s", pid,
                  ptrace_scope() ? " (see kernel.yama.ptrace_scope)" : "");
    error->code = has_ended ? ESRCH : cause;
}

static bool stop_peek(struct tracing *tracing, int tid)
{
    siginfo_t info = {0};
    while (waitid(P_PID, (id_t)tid, &info, WSTOPPED | WEXITED | WNOHANG | WNOWAIT | __WALL) == 0 && !info.si_pid &&
           tracing->tries_left-- > 0)
        usleep(STOP_PAUSE_US);
    return info.si_pid && info.si_code == CLD_TRAPPED;
}

static bool child_can_be_stopped(int child)
{
    if (ptrace(PTRACE_SEIZE, child, NULL, NULL) != 0)
        return errno == EPERM; // each look says that for itself
    return ptrace(PTRACE_INTERRUPT, child, NULL, NULL) == 0 &&
           stop_peek(&(struct tracing){.tries_left = STOP_TRIES}, child);
}

// gVisor can seize a thread but not stop it, and then nothing can let it go again. So a child of ours is tried first,
// which is made and reaped past libc and any shim.
static bool threads_can_be_stopped(void)
{
    static enum { UNKNOWN, CAN, CANNOT } verdict;
    int child = verdict == UNKNOWN ? (int)syscall(SYS_clone, 0, 0, 0, 0, 0) : -1;
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        pause();
        _exit(0);
    }
    if (child > 0) {
        usleep(STOP_PAUSE_US); // so that it is asleep by then
        verdict = child_can_be_stopped(child) ? CAN : CANNOT;
        syscall(SYS_kill, child, SIGKILL);
        for (int status; syscall(SYS_wait4, child, &status, __WALL, NULL) == child && WIFSTOPPED(status);)
            continue;
    }
    return verdict != CANNOT;
}

// The main thread may have exited.
static int memory_open(struct arena *arena, int pid)
{
    struct thread_ids ids = process_thread_ids(arena, pid);
    FOR_EACH (tid, &ids)
        if (process_executable(arena, *tid))
            return process_memory_open(*tid);
    return -1;
}

static struct target *target_start(struct arena *arena, int pid)
{
    static const struct target_backend backend = {process_read, process_open, process_open_proc};
    struct tracing tracing = {.memory = memory_open(arena, pid), .tries_left = STOP_TRIES, .looks_left = LOOKS_MAX};
    struct target *target = target_create(arena, &backend, arena_copy(arena, &tracing, sizeof tracing));
    descriptor_defer_close(arena, tracing.memory);
    target->pid = pid;
    return target;
}

// The main thread comes first.
static int thread_compare(const void *left, const void *right, void *pid)
{
    int one = ((const struct target_thread *)left)->tid, other = ((const struct target_thread *)right)->tid;
    return one == *(int *)pid || other == *(int *)pid ? COMPARE(other == *(int *)pid, one == *(int *)pid)
                                                      : COMPARE(one, other);
}

struct target *process_attach(struct arena *arena, int pid, struct error *error)
{
    if (!threads_can_be_stopped()) {
        error_set(error, "this kernel cannot stop a thread for a look, as gVisor's cannot");
        error->code = ENOSYS;
        return NULL;
    }
    struct target *target = target_start(arena, pid);
    struct table seen = {0};
    arena_defer(arena, process_release_deferred, target);
    for (int round = 0, added = 1; added && round < ROUNDS_MAX; round++) {
        if ((added = threads_hold(target, &seen)) < 0) {
            refusal_explain(arena, pid, errno, error);
            return NULL;
        }
    }
    qsort_r(target->threads.items, target->threads.count, sizeof *target->threads.items, thread_compare, &pid);
    process_describe_to(target, ((struct tracing *)target->state)->memory);
    target_settle_rewound_calls(target);
    return target;
}

struct target *traced_process_open(struct arena *arena, int tid)
{
    struct target *target = target_start(arena, (int)strtol(proc_status_field(arena, tid, "Tgid"), NULL, 10));
    struct thread_ids ids = process_thread_ids(arena, target->pid);
    thread_add(target, &(struct tracee){.tid = tid});
    if (!target->threads.count)
        return NULL;
    FOR_EACH (other, &ids)
        if (*other != tid)
            ptrace(PTRACE_INTERRUPT, *other, NULL, NULL);
    FOR_EACH (other, &ids)
        if (*other != tid && stop_peek(target->state, *other))
            thread_add(target, &(struct tracee){.tid = *other});
    process_describe_to(target, ((struct tracing *)target->state)->memory);
    target->is_private |= root_process_is_undumpable(tid);
    return target;
}

struct target *traced_waiters_open(struct arena *arena, int pid)
{
    struct target *target = target_start(arena, pid);
    struct thread_ids ids = process_thread_ids(arena, pid);
    FOR_EACH (tid, &ids) {
        struct tracee tracee = {.tid = *tid, .before_stop = waiting_call_read(*tid)};
        if (text_equal(system_call_name(tracee.before_stop.number), "futex") &&
            ptrace(PTRACE_INTERRUPT, *tid, NULL, NULL) == 0 && stop_peek(target->state, *tid))
            thread_add(target, &tracee);
    }
    if (!target->threads.count)
        return NULL;
    process_describe_to(target, ((struct tracing *)target->state)->memory);
    target_settle_rewound_calls(target);
    return target;
}

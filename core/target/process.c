#include "core/target/process.h"

#include "core/base/file.h"
#include "core/base/table.h"
#include "core/base/text.h"
#include "core/target/stopped_thread.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PROC_FILE_MAX = 256 << 20, ROUNDS_MAX = 8, STOP_PAUSE_US = 200, STOP_TRIES = 5000 };
enum { LOOKS_PER_THREAD = 20, LOOKS_MAX = 1000 };

struct tracee {
    int tid, pending_signal;
    struct waiting_call before_stop;
};

struct tracing {
    int memory, tries_left, looks_left;
    bool has_restarted_call;
    struct VECTOR_OF(struct tracee) tracees;
};

struct buffer proc_read(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int descriptor = open(arena_vprintf(arena, format, arguments), O_RDONLY | O_CLOEXEC);
    va_end(arguments);
    struct buffer content = buffer_in(arena);
    if (descriptor >= 0 && !descriptor_read(descriptor, PROC_FILE_MAX, &content))
        buffer_cut(&content, 0);
    if (descriptor >= 0)
        close(descriptor);
    return content;
}

int process_inner_id(int tid)
{
    SCOPED_ARENA(arena);
    const char *line = strstr(proc_read(arena, "/proc/%d/status", tid).text, "\nNSpid:\t");
    return line ? (int)strtol(strrchr(arena_strndup(arena, line + 1, strcspn(line + 1, "\n")), '\t'), NULL, 10) : tid;
}

int ptrace_scope(void)
{
    SCOPED_ARENA(arena);
    return (int)strtol(proc_read(arena, "/proc/sys/kernel/yama/ptrace_scope").text, NULL, 10);
}

static const char *link_read(struct arena *arena, const char *link)
{
    char path[PATH_MAX] = "";
    if (readlink(link, path, sizeof path - 1) <= 0)
        return NULL;
    path_strip_deleted(path);
    return arena_strdup(arena, path);
}

const char *process_executable(struct arena *arena, int tid)
{
    return link_read(arena, arena_printf(arena, "/proc/%d/exe", tid));
}

const char *process_thread_name(struct arena *arena, int tid)
{
    return text_trim(arena, proc_read(arena, "/proc/%d/comm", tid).text);
}

int process_memory_open(int tid)
{
    SCOPED_ARENA(arena);
    return open(arena_printf(arena, "/proc/%d/mem", tid), O_RDONLY | O_CLOEXEC);
}

static bool process_read(struct target *target, uint64_t address, void *buffer, size_t size)
{
    return pread(((struct tracing *)target->state)->memory, buffer, size, (off_t)address) == (ssize_t)size;
}

int process_open(struct target *target, const struct mapping *mapping)
{
    struct arena *arena = target->arena;
    struct error ignored;
    int tid = target->threads.items[0].tid;
    if (text_equal(mapping->path, target->executable))
        return file_open(arena_printf(arena, "/proc/%d/exe", tid), &ignored);
    if (!mapping->deleted) // through its own root, which may be a container's
        return file_open(arena_printf(arena, "/proc/%d/root%s", tid, mapping->path), &ignored);
    return file_open(arena_printf(arena, "/proc/%d/map_files/%" PRIx64 "-%" PRIx64, tid, mapping->start, mapping->end),
                     &ignored);
}

// The signal that a stop has kept from the thread, or 0.
static int signal_held(int status)
{
    return status >> 16 ? 0 : WSTOPSIG(status);
}

// Looks before it waits: an exit status is not ours to take. Every thread gets one try, even if another took them all.
static bool stop_await(struct tracing *tracing, struct tracee *tracee)
{
    for (;; usleep(STOP_PAUSE_US)) {
        siginfo_t info = {0};
        int status = 0;
        if (waitid(P_PID, (id_t)tracee->tid, &info, WSTOPPED | WEXITED | WNOHANG | WNOWAIT | __WALL) != 0 ||
            (info.si_pid && info.si_code != CLD_TRAPPED))
            return false;
        if (info.si_pid && waitpid(tracee->tid, &status, __WALL | WNOHANG) > 0) {
            tracee->pending_signal = signal_held(status);
            return true;
        }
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
    if (stopped_thread_restart_call(tracee->tid, &tracee->before_stop))
        ((struct tracing *)target->state)->has_restarted_call = true;
}

// A thread that is running may be about to wait, and then its call could not be restarted.
static struct waiting_call waiting_call_await(struct tracing *tracing, int tid)
{
    struct waiting_call call = waiting_call_read(tid);
    for (int i = 0; call.number < 0 && i < LOOKS_PER_THREAD && tracing->looks_left-- > 0; i++) {
        usleep(STOP_PAUSE_US);
        call = waiting_call_read(tid);
    }
    return call;
}

// Returns how many threads are new, or -1 with errno set if none could be seized.
static int threads_stop(struct target *target, struct table *seen)
{
    struct tracing *tracing = target->state;
    size_t first = tracing->tracees.count;
    int cause = ESRCH;
    DIR *tasks = opendir(arena_printf(target->arena, "/proc/%d/task", target->pid));
    for (const struct dirent *entry; tasks && (entry = readdir(tasks));) {
        int tid = (int)strtol(entry->d_name, NULL, 10);
        void **slot = table_slot(target->arena, seen, (uint64_t)tid);
        if (!tid || *slot)
            continue;
        *slot = target;
        struct tracee tracee = {.tid = tid};
        if (STOPS_REWIND_SYSTEM_CALLS)
            tracee.before_stop = waiting_call_await(tracing, tid);
        if (ptrace(PTRACE_SEIZE, tid, NULL, NULL) == 0 && ptrace(PTRACE_INTERRUPT, tid, NULL, NULL) == 0)
            VECTOR_PUSH(target->arena, &tracing->tracees, tracee);
        else
            cause = errno;
    }
    if (tasks)
        closedir(tasks);
    for (size_t i = first; i < tracing->tracees.count; i++)
        if (stop_await(tracing, &tracing->tracees.items[i]))
            thread_add(target, &tracing->tracees.items[i]);
    errno = tracing->tracees.count ? ETIMEDOUT : cause;
    return target->threads.count ? (int)(tracing->tracees.count - first) : -1;
}

static bool thread_detach(struct tracee tracee)
{
    return ptrace(PTRACE_DETACH, tracee.tid, NULL, (void *)(intptr_t)tracee.pending_signal) == 0;
}

void process_release(struct target *target)
{
    struct tracing *tracing = target->state;
    FOR_EACH (tracee, &tracing->tracees)
        thread_detach(*tracee);
    tracing->tracees.count = 0;
}

bool process_release_late(int tid, int status)
{
    return thread_detach((struct tracee){.tid = tid, .pending_signal = signal_held(status)});
}

bool process_had_call_restarted(const struct target *target)
{
    return ((const struct tracing *)target->state)->has_restarted_call;
}

bool process_only_waits(int pid)
{
    SCOPED_ARENA(arena);
    bool only_waits = true;
    DIR *tasks = opendir(arena_printf(arena, "/proc/%d/task", pid));
    for (const struct dirent *entry; tasks && (entry = readdir(tasks));) {
        const char *call =
            entry->d_name[0] == '.' ? "0" : proc_read(arena, "/proc/%d/task/%s/syscall", pid, entry->d_name).text;
        only_waits &= isdigit((unsigned char)*call) && strtol(call, NULL, 10) != SYS_futex;
    }
    if (tasks)
        closedir(tasks);
    return only_waits;
}

static void process_release_deferred(void *target)
{
    process_release(target);
}

static void denial_explain(int pid, struct error *error)
{
    error_set(error, "ptrace of process %d is not permitted%s", pid,
              ptrace_scope() ? " (see kernel.yama.ptrace_scope)" : "");
    error->code = EPERM;
}

static void refusal_explain(struct arena *arena, int pid, int cause, struct error *error)
{
    const char *status = proc_read(arena, "/proc/%d/status", pid).text, *tracer = strstr(status, "TracerPid:");
    long tracer_pid = tracer ? strtol(tracer + strlen("TracerPid:"), NULL, 10) : 0;
    if (cause == ESRCH)
        error_set(error, "there is no process %d", pid);
    else if (!*status || text_contains(status, "\nState:\tX") ||
             (text_contains(status, "\nState:\tZ") && text_contains(status, "\nThreads:\t1\n")))
        error_set(error, "process %d has ended", pid);
    else if (cause == ETIMEDOUT)
        error_set(error, "process %d did not stop; it may be waiting for a disk", pid);
    else if (tracer_pid)
        error_set(error, "process %d is already traced by process %ld", pid, tracer_pid);
    else
        denial_explain(pid, error);
}

struct target *process_attach(struct arena *arena, int pid, struct error *error)
{
    static const struct target_backend backend = {process_read, process_open};
    struct tracing *tracing =
        arena_copy(arena, &(struct tracing){.tries_left = STOP_TRIES, .looks_left = LOOKS_MAX}, sizeof *tracing);
    struct target *target = target_create(arena, &backend, tracing);
    struct table seen = {0};
    target->pid = pid;
    target->is_live = true;
    arena_defer(arena, process_release_deferred, target);
    for (int round = 0, added = 1; added && round < ROUNDS_MAX; round++) {
        if ((added = threads_stop(target, &seen)) < 0) {
            refusal_explain(arena, pid, errno, error);
            return NULL;
        }
    }
    int tid = target->threads.items[0].tid; // the main thread may have exited
    tracing->memory = process_memory_open(tid);
    descriptor_defer_close(arena, tracing->memory);
    target_set_mappings(target, proc_read(arena, "/proc/%d/maps", tid).text);
    target_settle_rewound_calls(target);
    struct buffer arguments = proc_read(arena, "/proc/%d/cmdline", tid);
    target->argv = target_strings(target, arguments.text, arguments.length);
    struct buffer environment = proc_read(arena, "/proc/%d/environ", tid);
    target->first_environment = target_strings(target, environment.text, environment.length);
    target->executable = process_executable(arena, tid);
    target->cwd = link_read(arena, arena_printf(arena, "/proc/%d/cwd", tid));
    // The kernel gives an undumpable process's files to root.
    struct stat folder, memory;
    target->is_private = stat(arena_printf(arena, "/proc/%d", tid), &folder) == 0 &&
                         fstat(tracing->memory, &memory) == 0 && folder.st_uid != memory.st_uid;
    return target;
}

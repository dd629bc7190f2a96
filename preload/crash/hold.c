#include "preload/crash/hold.h"

#include "preload/crash/disposition.h"
#include "preload/crash/line.h"
#include "preload/crash/startup.h"
#include "preload/wire/protocol.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/prctl.h>

// glibc's SIGSETXID, which its mask calls never block. A dying process has no more use for it.
enum { HOLD_SIGNAL = 33 };
enum { PATIENCE_MS = 100, ROUNDS_MAX = 4, OVERDUE_MS = 3600 * 1000 };

static struct listed_thread *listed_threads;
static uint64_t held_threads;
static int held_count, awaited_count;

void hold_list_add(struct listed_thread *thread)
{
    thread->next = __atomic_load_n(&listed_threads, __ATOMIC_RELAXED);
    while (
        !__atomic_compare_exchange_n(&listed_threads, &thread->next, thread, true, __ATOMIC_RELEASE, __ATOMIC_RELAXED))
        continue;
}

void hold_this_thread(const ucontext_t *context)
{
    struct wire_held_thread self = {
        .next = __atomic_load_n(&held_threads, __ATOMIC_RELAXED),
        .thread_pointer = sys_thread_pointer(),
        .registers = (uint64_t)context->uc_mcontext.gregs,
        .tid = (int32_t)SYS(gettid),
    };
    SYS(prctl, PR_GET_NAME, self.name);
    while (!__atomic_compare_exchange_n(&held_threads, &self.next, (uint64_t)&self, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
    if (__atomic_add_fetch(&held_count, 1, __ATOMIC_SEQ_CST) >= __atomic_load_n(&awaited_count, __ATOMIC_SEQ_CST))
        sys_futex_wake(&held_count);

    int never = 0;
    for (int64_t limit = sys_now_ms() + startup.deadline_ms + OVERDUE_MS; sys_now_ms() < limit;)
        sys_futex_wait(&never, 0, limit);
}

static void on_hold_signal(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info;
    hold_this_thread(context);
}

static int thread_signal(long pid, long tid, long self)
{
    return tid != self && SYS(tgkill, pid, tid, HOLD_SIGNAL) == 0;
}

// Returns -1 if /proc is missing, belongs to another PID namespace, or no descriptor is free.
static int threads_signal_by_proc(long pid, long self)
{
    long folder = SYS(open, "/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return -1;
    _Alignas(struct dirent64) char entries[4096] = "";
    int count = 0;
    bool found_self = false;
    for (long size; (size = SYS(getdents64, folder, entries, sizeof entries)) > 0;) {
        for (long at = 0; at < size; at += ((struct dirent64 *)(entries + at))->d_reclen) {
            const char *name = ((struct dirent64 *)(entries + at))->d_name;
            long tid = (long)number_parse(&name, 10);
            found_self |= tid == self;
            count += thread_signal(pid, tid, self);
        }
    }
    SYS(close, folder);
    return found_self ? count : -1;
}

static int threads_signal_by_list(long pid, long self)
{
    int count = thread_signal(pid, pid, self);
    for (struct listed_thread *thread = __atomic_load_n(&listed_threads, __ATOMIC_ACQUIRE); thread;
         thread = thread->next)
        count += thread->tid != pid && thread_signal(pid, thread->tid, self);
    return count;
}

uint64_t hold_other_threads(void)
{
    long pid = SYS(getpid), self = SYS(gettid);
    disposition_force_handler(HOLD_SIGNAL, on_hold_signal);
    // A thread may start another before it stops, so go round until the count is steady.
    for (int round = 0, before = 0; round < ROUNDS_MAX; round++) {
        int count = threads_signal_by_proc(pid, self);
        if (count < 0)
            count = threads_signal_by_list(pid, self);
        if (count == before)
            break;
        before = count;
        __atomic_store_n(&awaited_count, count, __ATOMIC_SEQ_CST);
        // Patience runs out only when nobody has stopped for a while: an exited main thread never will.
        for (int held, last = -1; (held = __atomic_load_n(&held_count, __ATOMIC_SEQ_CST)) < count && held != last;) {
            sys_futex_wait(&held_count, held, sys_now_ms() + PATIENCE_MS);
            last = held;
        }
    }
    return __atomic_load_n(&held_threads, __ATOMIC_ACQUIRE);
}

#include "preload/crash/hold.h"

#include "preload/crash/action.h"
#include "preload/crash/altstack.h"
#include "preload/crash/line.h"
#include "preload/crash/startup.h"
#include "preload/wire/protocol.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/prctl.h>

enum { FIRST_LOOK_MS = 2, PATIENCE_MS = 100, ROUNDS_MAX = 4, OVERDUE_MS = 3600 * 1000 };

static uint64_t held_threads;
static int held_count, awaited_count;

void hold_until_death(void)
{
    int never = 0;
    for (int64_t limit = sys_now_ms() + startup.deadline_ms + OVERDUE_MS; sys_now_ms() < limit;)
        sys_futex_wait(&never, 0, limit);
}

void hold_this_thread(const ucontext_t *context)
{
    struct wire_held_thread self = {
        .next = __atomic_load_n(&held_threads, __ATOMIC_RELAXED),
        .thread_pointer = sys_thread_pointer(),
        .registers = (uint64_t)context_words(context),
        .tid = (int32_t)SYS(gettid),
    };
    SYS(prctl, PR_GET_NAME, self.name);
    while (!__atomic_compare_exchange_n(&held_threads, &self.next, (uint64_t)&self, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
    if (__atomic_add_fetch(&held_count, 1, __ATOMIC_SEQ_CST) >= __atomic_load_n(&awaited_count, __ATOMIC_SEQ_CST))
        sys_futex_wake(&held_count);
    hold_until_death();
}

static void on_hold_signal(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info;
    hold_this_thread(context);
}

static bool thread_signal(long tid)
{
    long pid = SYS(getpid);
    return SYS(tgkill, pid, tid, HOLD_SIGNAL) == 0;
}

static bool thread_is_held(long tid)
{
    const struct wire_held_thread *held = (const void *)__atomic_load_n(&held_threads, __ATOMIC_ACQUIRE);
    while (held && held->tid != tid)
        held = (const void *)held->next;
    return held;
}

// Asleep with even our signal blocked, by a handler's mask or a raw call. libc blocks it only for moments.
static bool thread_is_out_of_reach(long tid)
{
    if (thread_is_held(tid))
        return false;
    char path[64], status[4096] = "";
    struct line line = LINE_IN(path);
    line_add(&line, "/proc/self/task/");
    line_add_number(&line, (uint64_t)tid, 10, 1);
    line_add(&line, "/status");
    long file = SYS_OPEN(path, O_RDONLY | O_CLOEXEC);
    SYS(read, file, status, sizeof status - 1);
    SYS(close, file);
    const char *blocked = text_past(status, "SigBlk:\t");
    bool is_kernels_worker = text_past(status, "Name:\tiou-");
    return blocked && (number_parse(&blocked, 16) & SIGNAL_BIT(HOLD_SIGNAL)) && text_past(status, "State:\tS") &&
           !is_kernels_worker && !thread_is_held(tid);
}

// Returns -1 if /proc is missing, belongs to another PID namespace, or no descriptor is free.
static int threads_count_by_proc(bool (*counts)(long tid), long self)
{
    long folder = SYS_OPEN("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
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
            count += tid && tid != self && counts(tid);
        }
    }
    SYS(close, folder);
    return found_self ? count : -1;
}

// Gives up once nobody has stopped for `patience_ms`: an exited main thread never will.
static bool threads_await(int count, int patience_ms)
{
    __atomic_store_n(&awaited_count, count, __ATOMIC_SEQ_CST);
    for (int held, last = -1; (held = __atomic_load_n(&held_count, __ATOMIC_SEQ_CST)) < count; last = held) {
        if (held == last)
            return false;
        sys_futex_wait(&held_count, held, sys_now_ms() + patience_ms);
    }
    return true;
}

// A signal for the process goes to any thread that does not block it, and those that are held do.
static void threads_hold_blindly(void)
{
    long pid = SYS(getpid);
    while (SYS(kill, pid, HOLD_SIGNAL) == 0 && threads_await(held_count + 1, PATIENCE_MS))
        continue;
}

struct holding hold_other_threads(void)
{
    long self = SYS(gettid);
    uint64_t flags = SA_SIGINFO | SA_RESTART | (altstack_suits(HOLD_SIGNAL) ? SA_ONSTACK : 0);
    action_swap(HOLD_SIGNAL, action_as_from_libc((struct action){(void *)on_hold_signal, flags, NULL, ~0ULL}));
    // A thread may start another before it stops, so go round until the count is steady.
    for (int round = 0, before = 0; round < ROUNDS_MAX; round++) {
        int count = threads_count_by_proc(thread_signal, self);
        if (count < 0)
            threads_hold_blindly();
        if (count < 0 || count == before)
            break;
        before = count;
        if (!threads_await(count, FIRST_LOOK_MS) && threads_count_by_proc(thread_is_out_of_reach, self) > 0)
            return (struct holding){.has_missed_one = true};
        threads_await(count, PATIENCE_MS);
    }
    return (struct holding){.first = __atomic_load_n(&held_threads, __ATOMIC_ACQUIRE)};
}

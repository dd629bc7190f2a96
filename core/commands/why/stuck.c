#include "core/commands/why/stuck.h"

#include "core/base/clock.h"
#include "core/base/signals.h"
#include "core/base/text.h"
#include "core/commands/run/look.h"
#include "core/target/proc.h"
#include "core/target/sleeper.h"

#include <linux/futex.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define CHECK_SECONDS 0.1
#define STILL_SECONDS 0.3

enum { FUTEX_OPERATION = 1, FUTEX_TIMEOUT = 3, FIRST_OF_LIBCS_SIGNALS = 32, LAST_OF_LIBCS_SIGNALS = 33 };

struct waits {
    size_t threads, endless, for_children;
    uint64_t switches;
};

// A join waits on a shared futex, but one that only the end of a thread wakes.
static struct waits waits_count(struct arena *arena, int pid)
{
    struct thread_ids tids = process_thread_ids(arena, pid);
    struct waits waits = {.threads = tids.count};
    struct thread_ids inner_ids = {0};
    FOR_EACH (tid, &tids)
        VECTOR_PUSH(arena, &inner_ids, process_inner_id(*tid));
    FOR_EACH (tid, &tids) {
        struct waiting_call call = waiting_call_read(*tid);
        bool is_join = false;
        FOR_EACH (other, &inner_ids)
            is_join |= call.arguments[2] == (uint64_t)*other;
        waits.endless += call.number == SYS_futex && !call.arguments[FUTEX_TIMEOUT] &&
                         (call.arguments[FUTEX_OPERATION] & FUTEX_PRIVATE_FLAG || is_join);
        waits.for_children += call.number == SYS_wait4 || call.number == SYS_waitid || call.number == SYS_rt_sigsuspend;
        waits.threads -= *proc_status_field(arena, *tid, "State") == 'Z';
        waits.switches += strtoull(proc_status_field(arena, *tid, "voluntary_ctxt_switches"), NULL, 10);
    }
    return waits;
}

// Its handler could end the wait. SIGSTKFLT is the shim's.
static bool awaits_signals(struct arena *arena, int pid)
{
    uint64_t caught = strtoull(proc_status_field(arena, pid, "SigCgt"), NULL, 16);
    for (int signal = 1; signal < NSIG; signal++)
        if (caught >> (signal - 1) & 1 && !signal_is_crash(signal) && signal != SIGSTKFLT &&
            (signal < FIRST_OF_LIBCS_SIGNALS || signal > LAST_OF_LIBCS_SIGNALS))
            return true;
    return false;
}

static bool is_our_helper(struct arena *arena, int pid)
{
    return text_equal(process_executable(arena, pid), process_executable(arena, getpid()));
}

static void process_look(struct stuck_watch *watch, const struct descendant *process, bool is_still)
{
    SCOPED_ARENA(arena);
    struct descendant traced = *process;
    traced.is_traced = strtol(proc_status_field(arena, process->pid, "TracerPid"), NULL, 10) == getpid();
    struct look look = {0};
    if (look_take(watch->settings, &traced, &look, &(struct error){0}) && (look.is_deadlock || is_still))
        watch->report = look_report(watch->arena, &look);
    look_drop(&look);
}

// A cycle of mutexes is proof. Short of that, nothing at all must move, while one process has no thread to wake
// another.
bool stuck_check(struct stuck_watch *watch)
{
    double now = clock_now_seconds();
    watch->next_check = watch->next_check > 0 ? watch->next_check : now + CHECK_SECONDS;
    if (now < watch->next_check || watch->report)
        return watch->report;
    SCOPED_ARENA(arena);
    struct descendants tree = tree_list(arena);
    const struct descendant *sleeper = NULL;
    bool is_look_due = now >= watch->next_look, is_late = watch->deadline > 0 && now >= watch->deadline;
    uint64_t switches = 0;
    size_t awake = 0;
    FOR_EACH (process, &tree) {
        struct waits waits = waits_count(arena, process->pid);
        bool is_asleep = waits.endless && waits.endless == waits.threads && !awaits_signals(arena, process->pid);
        switches += waits.switches;
        sleeper = is_asleep ? process : sleeper;
        awake += !is_asleep && waits.for_children < waits.threads && !is_our_helper(arena, process->pid);
        if (is_late && !process->has_children && !is_our_helper(arena, process->pid) && !watch->report)
            process_look(watch, process, true);
        if (waits.endless && is_look_due && !watch->report)
            process_look(watch, process, false);
    }
    if (switches != watch->switches || awake)
        watch->still_since = now;
    watch->switches = switches;
    if (sleeper && !watch->report && now - watch->still_since >= STILL_SECONDS)
        process_look(watch, sleeper, true);
    if (is_look_due) {
        watch->look_period = 2 * watch->look_period + CHECK_SECONDS;
        watch->next_look = now + watch->look_period;
    }
    watch->next_check = clock_now_seconds() + CHECK_SECONDS;
    return watch->report;
}

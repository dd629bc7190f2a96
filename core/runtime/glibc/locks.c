// A glibc mutex records its owner's tid.
#include "core/runtime/glibc/locks.h"

#include "core/base/table.h"
#include "core/target/proc.h"

#include <inttypes.h>
#include <sys/syscall.h>

enum { MUTEX_OWNER_OFFSET = 8, LOCK_FRAMES_MAX = 6 };

void glibc_read_waits(struct examination *examination)
{
    struct threads *threads = &examination->report->threads;
    struct table by_own_id = {0};
    FOR_EACH (thread, threads)
        *table_slot(examination->arena, &by_own_id,
                    (uint64_t)(examination->target->is_live ? process_inner_id(thread->tid) : thread->tid)) = thread;
    for (size_t i = 0; i < threads->count; i++) {
        struct thread *thread = &threads->items[i];
        const struct target_thread *state = &examination->target->threads.items[i];
        uint64_t mutex = state->registers.values[REGISTER_FIRST_ARGUMENT];
        int owner = 0;
        thread->system_call =
            state->system_call == SYS_restart_syscall ? "a system call" : system_call_name(state->system_call);
        // A timed lock ends by itself, so it is no part of a deadlock.
        if (state->system_call != SYS_futex ||
            !frames_find(&thread->frames, LOCK_FRAMES_MAX,
                         "pthread_mutex_lock __pthread_mutex_lock ___pthread_mutex_lock __pthread_mutex_lock_full") ||
            !target_read(examination->target, mutex + MUTEX_OWNER_OFFSET, &owner, sizeof owner) || owner <= 0)
            continue;
        const struct thread *holder = *table_slot(examination->arena, &by_own_id, (uint64_t)owner);
        thread->mutex_owner = holder ? holder->tid : owner;
        thread->waits_for =
            arena_printf(examination->arena, "the mutex at 0x%" PRIx64 ", which thread %d holds%s", mutex,
                         thread->mutex_owner, holder ? "" : " (it has ended, or is in another process)");
    }
}

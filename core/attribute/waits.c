#include "core/attribute/attribute.h"
#include "core/base/path.h"
#include "core/base/table.h"
#include "core/report/interpreter.h"

#include <string.h>

// Each thread waits for at most one other, so following the owners ends, or comes round.
static int deadlock_mark(struct report *report)
{
    SCOPED_ARENA(arena);
    struct table by_tid = {0}, walked_from = {0};
    FOR_EACH (thread, &report->threads)
        *table_slot(arena, &by_tid, (uint64_t)thread->tid) = thread;
    FOR_EACH (start, &report->threads) {
        struct thread *at = start;
        for (void **mark; at && at->mutex_owner && !*(mark = table_slot(arena, &walked_from, (uint64_t)at->tid));) {
            *mark = start;
            at = *table_slot(arena, &by_tid, (uint64_t)at->mutex_owner);
        }
        int count = 0;
        for (; at && at->mutex_owner && *table_slot(arena, &walked_from, (uint64_t)at->tid) == start &&
               !at->is_deadlocked;
             count++) {
            at->is_deadlocked = true;
            at = *table_slot(arena, &by_tid, (uint64_t)at->mutex_owner);
        }
        if (count)
            return count;
    }
    return 0;
}

// Higher says more about why the process does not end.
static int thread_interest(const struct thread *thread)
{
    if (thread->is_deadlocked)
        return 5;
    if (!frames_first_user(&thread->frames))
        return 0;
    if (thread->mutex_owner)
        return 4;
    if (!thread->system_call || thread->held_lock)
        return 3;
    const struct frame *caller = frames_first_user(&thread->frames);
    bool is_joining = frames_find(&thread->frames, 8, "pthread_join __pthread_clockjoin_ex std::thread::join") ||
                      frame_role(caller) == FRAME_JOINS_THREAD;
    return is_joining ? 1 : 2;
}

// The same deadlock must lead with the same line, whichever thread came first.
static bool is_earlier_in_source(const struct thread *left, const struct thread *right)
{
    const struct frame *a = frames_first_user(&left->frames), *b = frames_first_user(&right->frames);
    if (!a || !b || !a->file || !b->file)
        return a && !b;
    int order = strcmp(path_name(a->file), path_name(b->file));
    return order ? order < 0 : a->line < b->line;
}

void analyze_waits(struct report *report)
{
    struct thread *focus = report_thread(report);
    struct seen_wait *wait = &report->seen.wait;
    wait->deadlocked_threads = deadlock_mark(report);
    FOR_EACH (thread, &report->threads) {
        int gain = thread_interest(thread) - thread_interest(focus);
        if (gain > 0 || (gain == 0 && thread->is_deadlocked && is_earlier_in_source(thread, focus)))
            focus = thread;
        thread->crashed = false;
    }
    focus->crashed = true;
    wait->system_call = focus->system_call;
    wait->is_for_mutex = focus->mutex_owner;
    FOR_EACH (thread, &report->threads) {
        const struct frame *frame = frames_first_user(&thread->frames);
        const char *place = frame ? frame_place(report->arena, frame, report->process.start_directory) : NULL;
        if (thread->held_lock)
            VECTOR_PUSH(report->arena, &wait->waiters, {thread->tid, place, .held_lock = thread->held_lock});
        if (thread->waits_for)
            VECTOR_PUSH(report->arena, &wait->waiters, {thread->tid, place, .waits_for = thread->waits_for});
    }
}

#include "preload/delays/delay.h"

#include "preload/crash/sys.h"
#include "preload/wire/delays.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    NS_PER_SECOND = 1000 * 1000 * 1000,
    ALLOWANCE_NS = 60 * 1000 * 1000,
    EVENTS_SKIPPED_MAX = 4096,
    BUSY_FROM_EVENTS = 4096
};

static uint64_t schedule, thread_count;
static int64_t start_ns, asleep_ns, asleep_until_ns;
static THREAD_LOCAL struct {
    uint64_t number, events, next_event, skipped;
} self;

__attribute__((constructor)) static void schedule_read(void)
{
    static const char name[] = RUN_SCHEDULE_VARIABLE "=";
    for (char **entry = environ; entry && *entry; entry++)
        if (strncmp(*entry, name, strlen(name)) == 0)
            for (const char *digit = *entry + strlen(name); *digit; digit++)
                schedule = schedule * 10 + (uint64_t)(*digit - '0');
}

static int64_t now_ns(void)
{
    struct timespec now = {0};
    SYS(clock_gettime, CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

// Only the time in which some thread sleeps can hold the program up. That is kept to a quarter of all, plus an
// allowance.
static bool budget_take(int64_t duration)
{
    int64_t now = now_ns(), end = now + duration, until = __atomic_load_n(&asleep_until_ns, __ATOMIC_RELAXED);
    int64_t added = end - (until > now ? until : now);
    if (added <= 0)
        return true;
    if (__atomic_load_n(&asleep_ns, __ATOMIC_RELAXED) + added > ALLOWANCE_NS + (now - start_ns) / 4)
        return false;
    __atomic_add_fetch(&asleep_ns, added, __ATOMIC_RELAXED);
    __atomic_store_n(&asleep_until_ns, end, __ATOMIC_RELAXED);
    return true;
}

uint64_t delay_thread_announce(void)
{
    if (!start_ns)
        start_ns = now_ns();
    return __atomic_add_fetch(&thread_count, 1, __ATOMIC_RELAXED);
}

void delay_thread_begin(uint64_t number)
{
    self.number = number;
    delay_perhaps();
}

// 0 for none.
static int64_t drawn_delay_ns(void)
{
    bool is_slow = schedule_draw(schedule, self.number, 0) % 3 == 0;
    bool spares_others = schedule % 2 == 0; // their delays would often undo those of the slow ones
    uint64_t draw = schedule_draw(schedule, self.number, self.events);
    return draw % 8 < (is_slow ? 6U : spares_others ? 0U : 2U) ? schedule_delay_ns(draw) : 0;
}

// Many a bug needs one delay and no other. These schedules go through the events in turn, for the main thread and
// then for the others.
static int64_t single_delay_ns(void)
{
    enum { SINGLE_NS = 5 * 1000 * 1000 };
    uint64_t turn = schedule / 3 - 1;
    return (self.number != 0) == turn % 2 && self.events == turn / 2 + 1 ? SINGLE_NS : 0;
}

static __attribute__((noinline)) void delay_draw(void)
{
    self.next_event = self.events + self.events / BUSY_FROM_EVENTS; // a draw costs as much as a lock
    int64_t duration = schedule % 3 ? drawn_delay_ns() : single_delay_ns();
    if (!duration)
        return;
    if (budget_take(duration)) {
        int64_t due = now_ns() + duration;
        SYS(nanosleep, (&(struct timespec){0, duration}), NULL);
        int64_t now = now_ns(), until = __atomic_load_n(&asleep_until_ns, __ATOMIC_RELAXED);
        if (now > until && now > due) { // a busy machine wakes it late
            __atomic_store_n(&asleep_until_ns, now, __ATOMIC_RELAXED);
            __atomic_add_fetch(&asleep_ns, now - until, __ATOMIC_RELAXED);
        }
        return;
    }
    // Asking for the time costs more than a lock, so a busy thread asks ever less often.
    self.skipped += self.skipped < EVENTS_SKIPPED_MAX ? self.skipped + 1 : 0;
    self.next_event += self.skipped;
}

void delay_perhaps(void)
{
    if (schedule && start_ns && ++self.events >= self.next_event)
        delay_draw();
}

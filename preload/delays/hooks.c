// The calls at which a thread may be delayed, and the locks that it holds.
#include "preload/crash/symbol.h"
#include "preload/crash/sys.h"
#include "preload/delays/delay.h"
#include "preload/wire/delays.h"

#include <errno.h>
#include <pthread.h>

enum { STARTS_MAX = 256 };

static THREAD_LOCAL struct wire_held_locks held;
EXPORT int64_t faultline_held_locks_offset;

__attribute__((constructor)) static void held_locks_publish(void)
{
    faultline_held_locks_offset = (int64_t)((uint64_t)&held - sys_thread_pointer());
}

static void lock_note(uint64_t lock)
{
    if (held.count < WIRE_HELD_LOCKS_MAX)
        held.locks[held.count] = lock;
    held.count++;
}

static void lock_forget(uint64_t lock)
{
    for (uint64_t i = held.count < WIRE_HELD_LOCKS_MAX ? held.count : WIRE_HELD_LOCKS_MAX; i-- > 0;) {
        if (held.locks[i] == lock) {
            for (; i + 1 < WIRE_HELD_LOCKS_MAX && i + 1 < held.count; i++)
                held.locks[i] = held.locks[i + 1];
            held.locks[i] = 0;
            held.count--;
            return;
        }
    }
    held.count -= held.count > WIRE_HELD_LOCKS_MAX;
}

// None has more than four arguments, and each returns 0 for success.
#define HOOK(name, before, on_success, after)                                                                          \
    EXPORT int hook_##name(uint64_t object, long second, long third, long fourth) __asm__(#name);                      \
    int hook_##name(uint64_t object, long second, long third, long fourth)                                             \
    {                                                                                                                  \
        before;                                                                                                        \
        int result = ((__typeof__(&hook_##name))NEXT_ADDRESS(#name))(object, second, third, fourth);                   \
        if (result == 0)                                                                                               \
            on_success;                                                                                                \
        after;                                                                                                         \
        return result;                                                                                                 \
    }
#define LOCKS(name) HOOK(name, delay_perhaps(), lock_note(object), (void)0)
#define UNLOCKS(name) HOOK(name, (void)0, lock_forget(object), delay_perhaps())
#define WAITS(name) HOOK(name, delay_perhaps(), (void)0, (void)0)
#define WAKES(name) HOOK(name, delay_perhaps(), (void)0, delay_perhaps())

// clang-format off
LOCKS(pthread_mutex_lock) LOCKS(pthread_mutex_trylock) LOCKS(pthread_mutex_timedlock) LOCKS(pthread_mutex_clocklock)
LOCKS(pthread_rwlock_rdlock) LOCKS(pthread_rwlock_tryrdlock) LOCKS(pthread_rwlock_timedrdlock)
LOCKS(pthread_rwlock_wrlock) LOCKS(pthread_rwlock_trywrlock) LOCKS(pthread_rwlock_timedwrlock)
LOCKS(pthread_rwlock_clockrdlock) LOCKS(pthread_rwlock_clockwrlock)
LOCKS(pthread_spin_lock) LOCKS(pthread_spin_trylock) LOCKS(mtx_lock) LOCKS(mtx_trylock) LOCKS(mtx_timedlock)
UNLOCKS(pthread_mutex_unlock) UNLOCKS(pthread_rwlock_unlock) UNLOCKS(pthread_spin_unlock) UNLOCKS(mtx_unlock)
WAITS(pthread_cond_wait) WAITS(pthread_cond_timedwait) WAITS(pthread_cond_clockwait) WAITS(cnd_wait)
WAKES(pthread_cond_signal) WAKES(pthread_cond_broadcast) WAKES(cnd_signal) WAKES(cnd_broadcast)
WAKES(sem_wait) WAKES(sem_post) WAKES(pthread_barrier_wait)

static struct start {
    void *(*function)(void *), *argument;
    uint64_t number; // 0 while it is free
} starts[STARTS_MAX];
// clang-format on

static void *thread_start(void *argument)
{
    struct start *slot = argument, start = *slot;
    __atomic_store_n(&slot->number, 0, __ATOMIC_RELEASE);
    delay_thread_begin(start.number);
    return start.function(start.argument);
}

EXPORT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *),
                          void *argument)
{
    __typeof__(&pthread_create) next = NEXT(pthread_create);
    if (!next)
        return ENOSYS;
    uint64_t number = delay_thread_announce(), none = 0;
    struct start *slot = &starts[number % STARTS_MAX];
    if (!__atomic_compare_exchange_n(&slot->number, &none, number, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
        return next(thread, attributes, function, argument);
    slot->function = function;
    slot->argument = argument;
    int error = next(thread, attributes, thread_start, slot);
    if (error)
        __atomic_store_n(&slot->number, 0, __ATOMIC_RELEASE);
    delay_perhaps();
    return error;
}

// The signal mask calls: the fault signals are blocked in the program's eyes only. See crash/signals.h.
#include "preload/crash/signals.h"
#include "preload/crash/startup.h"
#include "preload/crash/symbol.h"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>

typedef int mask_call(int, const sigset_t *, sigset_t *);

static inline int mask_change(mask_call *call, int how, const sigset_t *set, sigset_t *previous)
{
    if (!startup.enabled)
        return call(how, set, previous);
    struct signal_thread *thread = signal_thread();
    uint64_t to_reveal = thread->hidden & ~signal_hideable(thread);
    if (to_reveal) {
        sys_sigmask(SIG_BLOCK, to_reveal);
        thread->hidden &= ~to_reveal;
    }
    uint64_t before = thread->hidden;
    sigset_t real;
    if (set) {
        uint64_t faults = *sigset_word(set) & signal_hideable(thread);
        // Update first: a pending signal arrives during the call.
        if (how == SIG_UNBLOCK)
            thread->hidden &= ~faults;
        else if (how == SIG_BLOCK || how == SIG_SETMASK)
            thread->hidden = (how == SIG_BLOCK ? before : 0) | faults;
        if (faults && how != SIG_UNBLOCK) {
            *sigset_word(&real) = *sigset_word(set) & ~faults;
            set = &real;
        }
    }
    int result = call(how, set, previous);
    if (result == 0 && previous)
        *sigset_word(previous) |= before;
    return result;
}

EXPORT int sigprocmask(int how, const sigset_t *set, sigset_t *previous)
{
    return mask_change(NEXT(sigprocmask), how, set, previous);
}

EXPORT int pthread_sigmask(int how, const sigset_t *set, sigset_t *previous)
{
    return mask_change(NEXT(pthread_sigmask), how, set, previous);
}

// The older calls reach the kernel inside libc, so show them the whole mask.
#define OLDER_CALL(name)                                                                                               \
    EXPORT int hook_##name(int argument) __asm__(#name);                                                               \
    int hook_##name(int argument)                                                                                      \
    {                                                                                                                  \
        signal_mask_reveal();                                                                                          \
        int result = ((int (*)(int))NEXT_ADDRESS(#name))(argument);                                                    \
        if (startup.enabled)                                                                                           \
            signal_mask_conceal();                                                                                     \
        return result;                                                                                                 \
    }

OLDER_CALL(sighold)
OLDER_CALL(sigrelse)
OLDER_CALL(sigblock)
OLDER_CALL(sigsetmask)
OLDER_CALL(siggetmask)
OLDER_CALL(sigpause)
OLDER_CALL(__xpg_sigpause)

// These replace the mask while they wait, and a handler that interrupts them sees the one to be restored.
#define WITH_TEMPORARY_MASK(mask, call)                                                                                \
    ({                                                                                                                 \
        bool is_hiding = (mask) && signal_thread()->hidden;                                                            \
        if (is_hiding)                                                                                                 \
            signal_mask_reveal();                                                                                      \
        int result = (call);                                                                                           \
        if (is_hiding)                                                                                                 \
            signal_mask_conceal();                                                                                     \
        result;                                                                                                        \
    })

EXPORT int sigsuspend(const sigset_t *mask)
{
    return WITH_TEMPORARY_MASK(true, NEXT(sigsuspend)(mask));
}

EXPORT int ppoll(struct pollfd *descriptors, nfds_t count, const struct timespec *timeout, const sigset_t *mask)
{
    return WITH_TEMPORARY_MASK(mask, NEXT(ppoll)(descriptors, count, timeout, mask));
}

EXPORT int pselect(int count, fd_set *readable, fd_set *writable, fd_set *exceptional, const struct timespec *timeout,
                   const sigset_t *mask)
{
    return WITH_TEMPORARY_MASK(mask, NEXT(pselect)(count, readable, writable, exceptional, timeout, mask));
}

EXPORT int epoll_pwait(int poller, struct epoll_event *events, int count, int timeout, const sigset_t *mask)
{
    return WITH_TEMPORARY_MASK(mask, NEXT(epoll_pwait)(poller, events, count, timeout, mask));
}

EXPORT int epoll_pwait2(int poller, struct epoll_event *events, int count, const struct timespec *timeout,
                        const sigset_t *mask)
{
    return WITH_TEMPORARY_MASK(mask, NEXT(epoll_pwait2)(poller, events, count, timeout, mask));
}

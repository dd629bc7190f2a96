// The calls that set, save or pass on the signal mask. See OPEN_MASK in crash/signals.h.
#include "preload/crash/signals.h"
#include "preload/crash/startup.h"
#include "preload/crash/symbol.h"
#include "preload/hooks/before.h"
#include "preload/hooks/hooks.h"

// One word, so that a thread that opens its mask and one that sets a handler cannot miss each other.
enum { HAS_OPENED = 1, STAYS_CLOSED = 2 };
static int history;

bool masks_stay_closed(void)
{
    return __atomic_fetch_or(&history, STAYS_CLOSED, __ATOMIC_SEQ_CST) & HAS_OPENED;
}

void masks_abandon(void)
{
    __atomic_store_n(&history, STAYS_CLOSED, __ATOMIC_SEQ_CST);
}

static bool mask_may_open(void)
{
    int seen = __atomic_load_n(&history, __ATOMIC_SEQ_CST);
    if (startup.enabled && !seen)
        seen = __atomic_fetch_or(&history, HAS_OPENED, __ATOMIC_SEQ_CST);
    return startup.enabled && !(seen & STAYS_CLOSED);
}

bool mask_close(void)
{
    if (!(history & HAS_OPENED) || sys_sigmask(SIG_BLOCK, 0) != OPEN_MASK)
        return false;
    sys_sigmask(SIG_SETMASK, FULL_MASK);
    return true;
}

void mask_open(void)
{
    if (!startup.enabled)
        return;
    // A parent that got around the hooks may have passed OPEN_MASK on.
    uint64_t mask = sys_sigmask(SIG_BLOCK, 0);
    if (mask == FULL_MASK || mask == OPEN_MASK)
        sys_sigmask(SIG_SETMASK, mask_may_open() ? OPEN_MASK : FULL_MASK);
}

typedef int mask_call(int, const sigset_t *, sigset_t *);

static __attribute__((noinline)) int mask_block(mask_call *call, int how, const sigset_t *set, sigset_t *previous)
{
    static const sigset_t open_set = {{OPEN_MASK}};
    uint64_t wanted = set ? *sigset_word(set) : 0;
    bool opens = (wanted & FULL_MASK) == FULL_MASK && mask_may_open();
    sigset_t unasked;
    previous = previous ? previous : &unasked;
    int result = opens ? call(SIG_SETMASK, &open_set, previous) : call(how, set, previous);
    if (result != 0)
        return result;
    uint64_t *before = sigset_word(previous);
    if (opens && how == SIG_BLOCK && (*before & ~FULL_MASK)) // libc's own signals were blocked too, and stay so
        sys_sigmask(SIG_SETMASK, *before | FULL_MASK);
    if (*before == OPEN_MASK) {
        *before = FULL_MASK;
        if (!opens && how == SIG_BLOCK && (wanted & WATCHED_SIGNALS))
            sys_sigmask(SIG_SETMASK, mask_may_open() ? OPEN_MASK : FULL_MASK);
    }
    return 0;
}

// A call that unblocks may run a handler, which must find the true mask and no frame of ours.
static inline int mask_change(mask_call *call, int how, const sigset_t *set, sigset_t *previous)
{
    if (!set || how == SIG_BLOCK || (how == SIG_SETMASK && (*sigset_word(set) & FULL_MASK) == FULL_MASK))
        return mask_block(call, how, set, previous);
    if (how == SIG_UNBLOCK || previous)
        mask_close();
    altstack_catch_up();
    return call(how, set, previous);
}

EXPORT int sigprocmask(int how, const sigset_t *set, sigset_t *previous)
{
    return mask_change(NEXT(sigprocmask), how, set, previous);
}

EXPORT int pthread_sigmask(int how, const sigset_t *set, sigset_t *previous)
{
    return mask_change(NEXT(pthread_sigmask), how, set, previous);
}

// These use the kernel's mask inside libc, or show it to a handler or the program. It stays closed after them.
#define CLOSES_MASK_IF(name, condition)                                                                                \
    BEFORE(name)                                                                                                       \
    {                                                                                                                  \
        if (condition) {                                                                                               \
            mask_close();                                                                                              \
            altstack_catch_up();                                                                                       \
        }                                                                                                              \
        return NEXT_ADDRESS(#name);                                                                                    \
    }
#define CLOSES_MASK(name) CLOSES_MASK_IF(name, true)

CLOSES_MASK(sighold)
CLOSES_MASK(sigrelse)
CLOSES_MASK(sigblock)
CLOSES_MASK(sigsetmask)
CLOSES_MASK(siggetmask)
CLOSES_MASK(sigpause)
CLOSES_MASK(__xpg_sigpause)
CLOSES_MASK(sigsuspend)
CLOSES_MASK(getcontext)
CLOSES_MASK(swapcontext)
CLOSES_MASK_IF(ppoll, call->arguments[3])
CLOSES_MASK_IF(__ppoll_chk, call->arguments[3])
CLOSES_MASK_IF(pselect, call->arguments[5])
CLOSES_MASK_IF(epoll_pwait, call->arguments[4])
CLOSES_MASK_IF(epoll_pwait2, call->arguments[4])
ONLY_IN_VERSION(epoll_pwait2, "GLIBC_2.35");

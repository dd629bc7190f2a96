// sigaction and its kin. The kernel gets the program's action as it is, unless that needs a stub; see crash/stub.h.
#include "preload/crash/signals.h"
#include "preload/crash/startup.h"
#include "preload/crash/stub.h"
#include "preload/crash/symbol.h"
#include "preload/hooks/hooks.h"

static struct action action_from_libc(const struct sigaction *action)
{
    return (struct action){(void *)action->sa_handler, (uint32_t)action->sa_flags, (void *)action->sa_restorer,
                           *sigset_word(&action->sa_mask)};
}

static void action_to_libc(struct action action, struct sigaction *result)
{
    result->sa_handler = (sighandler_t)action.handler;
    result->sa_flags = (int)action.flags;
    result->sa_restorer = (void (*)(void))action.restorer;
    *sigset_word(&result->sa_mask) = action.mask;
}

static bool libc_action_unwrap(struct sigaction *action)
{
    struct action kernels = action_from_libc(action);
    if (!stub_unwrap(&kernels))
        return false;
    action_to_libc(kernels, action);
    return true;
}

static bool action_needs_stub(int number, const struct sigaction *action, struct call_site site)
{
    bool is_watched = startup.enabled && signal_is_watched(number);
    if (action->sa_handler == SIG_DFL)
        return is_watched;
    bool may_meet_open_mask = is_watched && masks_stay_closed();
    if (action->sa_handler == SIG_IGN)
        return false;
    handler_note(number);
    bool may_meet_our_stack = altstacks_withdraw(number, action, site);
    return may_meet_open_mask || may_meet_our_stack || (is_watched && ((uint32_t)action->sa_flags & SA_RESETHAND));
}

// Returns whether it has changed the action.
static bool libc_action_wrap(int number, struct sigaction *action, struct call_site site)
{
    bool was_stub = libc_action_unwrap(action);
    if (!action_needs_stub(number, action, site))
        return was_stub;
    struct action kernels = action_as_from_libc(action_from_libc(action));
    stub_wrap(number, &kernels);
    action_to_libc(kernels, action);
    return true;
}

EXPORT int sigaction(int number, const struct sigaction *action, struct sigaction *previous)
{
    struct sigaction wrapped;
    if (action) {
        wrapped = *action;
        libc_action_wrap(number, &wrapped, CALL_SITE);
    }
    int result = NEXT(sigaction)(number, action ? &wrapped : NULL, previous);
    if (result == 0 && previous)
        libc_action_unwrap(previous);
    return result;
}

// The older calls reach the kernel inside libc. Let them, so that each keeps its quirks, and wrap what they set.
static sighandler_t older_call(sighandler_t (*call)(int, sighandler_t), int number, sighandler_t handler)
{
    if (handler != SIG_DFL && handler != SIG_IGN && handler != SIG_HOLD)
        altstacks_withdraw(number, &(struct sigaction){.sa_handler = handler}, CALL_SITE);
    struct action previous = {.handler = (void *)call(number, handler)};
    struct sigaction present;
    if (startup.enabled && signal_is_watched(number) && NEXT(sigaction)(number, NULL, &present) == 0 &&
        handler != SIG_HOLD && libc_action_wrap(number, &present, CALL_SITE))
        NEXT(sigaction)(number, &present, NULL);
    stub_unwrap(&previous);
    return (sighandler_t)previous.handler;
}

#define OLDER_CALL(name)                                                                                               \
    EXPORT sighandler_t hook_##name(int number, sighandler_t handler) __asm__(#name);                                  \
    sighandler_t hook_##name(int number, sighandler_t handler)                                                         \
    {                                                                                                                  \
        return older_call(NEXT_ADDRESS(#name), number, handler);                                                       \
    }

OLDER_CALL(signal)
OLDER_CALL(bsd_signal)
OLDER_CALL(ssignal)
OLDER_CALL(sysv_signal)
OLDER_CALL(__sysv_signal)

EXPORT sighandler_t sigset(int number, sighandler_t handler)
{
    mask_close();
    return older_call(NEXT_ADDRESS("sigset"), number, handler);
}

EXPORT int siginterrupt(int number, int interrupts)
{
    int result = ((int (*)(int, int))NEXT_ADDRESS("siginterrupt"))(number, interrupts);
    struct sigaction present;
    if (result == 0 && NEXT(sigaction)(number, NULL, &present) == 0 && libc_action_unwrap(&present)) {
        present.sa_flags = interrupts ? present.sa_flags & ~SA_RESTART : present.sa_flags | SA_RESTART;
        libc_action_wrap(number, &present, CALL_SITE);
        NEXT(sigaction)(number, &present, NULL);
    }
    return result;
}

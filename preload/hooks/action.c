// sigaction and its kin: the program reads back what it set, and its handlers run as it asked.
#include "preload/crash/disposition.h"
#include "preload/crash/signals.h"
#include "preload/crash/startup.h"
#include "preload/crash/symbol.h"
#include "preload/hooks/hooks.h"

#include <stddef.h>

#define FLAGS_WE_CHANGE ((uint32_t)(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND | SA_RESTART))
#define FLAG_RESTORER 0x04000000U

// libc's other name for sigaction, which no sanitizer intercepts.
int libc_sigaction(int, const struct sigaction *, struct sigaction *) __asm__("__sigaction");

static bool is_ours(const struct sigaction *action)
{
    return action->sa_sigaction == signal_entry || action->sa_sigaction == signal_on_default;
}

// Go sets its handlers and blocks signals through libc, but unblocks them with raw system calls.
static bool handler_is_gos(const void *handler)
{
    const struct link_map *module = module_at(handler);
    return module && symbol_in(module, "_cgo_topofstack").address;
}

// Turns the program's action into the kernel's.
static void action_wrap(int number, struct sigaction *action)
{
    bool is_crash = CRASH_SIGNALS & SIGNAL_BIT(number), is_default = action->sa_handler == SIG_DFL;
    bool is_handler = !is_default && action->sa_handler != SIG_IGN;
    uint64_t *mask = sigset_word(&action->sa_mask);
    if (is_ours(action))
        return;
    if (signal_in_vfork_child()) {
        if (is_handler)
            return; // the table is the parent's
    } else {
        // A signal already on its way to signal_entry must still find a handler.
        if (is_handler)
            program_actions[number].handler = action->sa_sigaction;
        program_actions[number].flags = (uint32_t)action->sa_flags | FLAG_RESTORER;
        program_actions[number].mask = *mask & ~(SIGNAL_BIT(SIGKILL) | SIGNAL_BIT(SIGSTOP));
    }
    if (is_default && is_crash) {
        action->sa_sigaction = signal_on_default;
        *mask = ~0ULL; // no handler runs once a process is dying
        action->sa_flags = (int)(((uint32_t)action->sa_flags | SA_SIGINFO | SA_ONSTACK | SA_RESTART) & ~SA_RESETHAND);
    } else if (is_handler) {
        action->sa_sigaction = signal_entry;
        action->sa_flags |= SA_SIGINFO; // the reporter reads it from the signal frame
        if (is_crash)
            action->sa_flags = (int)((uint32_t)action->sa_flags & ~SA_RESETHAND);
        if (number == SIGSEGV && handler_is_gos((const void *)program_actions[number].handler))
            signal_masks_bypass_libc = true;
        if (number == SIGSEGV)
            action->sa_flags |= SA_ONSTACK; // or a stack overflow would kill before any handler
    }
}

static void action_unwrap(const struct program_action *saved, struct sigaction *action)
{
    bool was_reset_by_kernel =
        action->sa_handler == SIG_DFL && ((uint32_t)action->sa_flags & saved->flags & SA_RESETHAND);
    if (!is_ours(action) && !was_reset_by_kernel)
        return;
    *sigset_word(&action->sa_mask) = saved->mask;
    action->sa_sigaction = action->sa_sigaction == signal_entry ? saved->handler : NULL;
    action->sa_flags = (int)(((uint32_t)action->sa_flags & ~FLAGS_WE_CHANGE) | (saved->flags & FLAGS_WE_CHANGE));
    if (!saved->flags) { // never set by the program
        action->sa_flags = 0;
        action->sa_restorer = NULL;
    }
}

static bool is_managed(int number)
{
    return startup.enabled && number > 0 && number < NSIG && number != SIGKILL && number != SIGSTOP;
}

void actions_install(void)
{
    struct sigaction ours = {.sa_sigaction = signal_on_default, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    *sigset_word(&ours.sa_mask) = ~0ULL;
    for (int number = 1; number < 32; number++) {
        struct sigaction found;
        if (!(CRASH_SIGNALS & SIGNAL_BIT(number)) || libc_sigaction(number, &ours, &found) != 0)
            continue;
        if (found.sa_handler == SIG_IGN && !found.sa_flags)
            disposition_force_ignored(number);
        else if (found.sa_handler != SIG_DFL)
            libc_sigaction(number, &found, NULL);
    }
}

EXPORT int sigaction(int number, const struct sigaction *action, struct sigaction *previous)
{
    if (!is_managed(number))
        return NEXT(sigaction)(number, action, previous);
    struct program_action saved = program_actions[number];
    struct sigaction wrapped;
    if (action) {
        wrapped = *action;
        action_wrap(number, &wrapped);
    }
    int result = NEXT(sigaction)(number, action ? &wrapped : NULL, previous);
    if (result != 0)
        program_actions[number] = saved;
    else if (previous)
        action_unwrap(&saved, previous);
    return result;
}

// The older calls reach the kernel inside libc. Let them, so that each keeps its quirks, and wrap what they set.
static sighandler_t older_call(sighandler_t (*call)(int, sighandler_t), int number, sighandler_t handler)
{
    struct sigaction previous = {.sa_handler = call(number, handler)}, present;
    if (!is_managed(number) || previous.sa_handler == SIG_ERR)
        return previous.sa_handler;
    action_unwrap(&program_actions[number], &previous);
    if (handler != SIG_HOLD && NEXT(sigaction)(number, NULL, &present) == 0 && !is_ours(&present))
        sigaction(number, &present, NULL);
    return previous.sa_handler;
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
    signal_mask_reveal();
    sighandler_t previous = older_call(NEXT_ADDRESS("sigset"), number, handler);
    if (startup.enabled)
        signal_mask_conceal();
    return previous;
}

EXPORT int siginterrupt(int number, int interrupts)
{
    int result = ((int (*)(int, int))NEXT_ADDRESS("siginterrupt"))(number, interrupts);
    if (result == 0 && is_managed(number)) {
        uint32_t flags = program_actions[number].flags | FLAG_RESTORER;
        program_actions[number].flags = interrupts ? flags & ~(uint32_t)SA_RESTART : flags | SA_RESTART;
    }
    return result;
}

#include "preload/crash/disposition.h"

#include "preload/crash/sys.h"

#include <stddef.h>

enum { KERNEL_SA_RESTORER = 0x04000000 };

struct kernel_action {
    void *handler;
    uint64_t flags;
    void *restorer;
    uint64_t mask;
};

void disposition_force_handler(int number, void (*handler)(int, siginfo_t *, void *))
{
    // Borrow libc's return trampoline from an action set through it: debuggers know how to unwind that one.
    struct kernel_action action = {0};
    for (int other = 1; other < 32 && !action.restorer; other++)
        SYS(rt_sigaction, other, 0, &action, sizeof action.mask);
    action.handler = (void *)handler;
    action.flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART | KERNEL_SA_RESTORER;
    action.mask = ~0ULL;
    SYS(rt_sigaction, number, &action, 0, sizeof action.mask);
}

void disposition_force_default(int number)
{
    SYS(rt_sigaction, number, &(struct kernel_action){0}, 0, sizeof(uint64_t));
}

void *disposition_handler(int number)
{
    struct kernel_action action = {0};
    SYS(rt_sigaction, number, 0, &action, sizeof action.mask);
    return action.handler;
}

void disposition_force_ignored(int number)
{
    SYS(rt_sigaction, number, &(struct kernel_action){.handler = (void *)SIG_IGN}, 0, sizeof(uint64_t));
}

void disposition_replace_handler(int number, void (*handler)(int, siginfo_t *, void *))
{
    struct kernel_action action = {0};
    SYS(rt_sigaction, number, 0, &action, sizeof action.mask);
    action.handler = (void *)handler;
    action.flags |= SA_ONSTACK;
    action.mask = ~0ULL;
    SYS(rt_sigaction, number, &action, 0, sizeof action.mask);
}

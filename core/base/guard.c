#include "core/base/guard.h"

#include "core/base/arena.h"

#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

// The checked build leaves faults to the sanitizers, so that tests see them.
#ifdef ARENA_CHECKED
static const int handled[] = {SIGALRM};
#else
static const int handled[] = {SIGALRM, SIGSEGV, SIGBUS, SIGFPE, SIGABRT};
#endif

static sigjmp_buf *volatile innermost;
static volatile sig_atomic_t is_late;

static void on_trouble(int number)
{
    is_late |= number == SIGALRM;
    if (innermost)
        siglongjmp(*innermost, 1);
    if (number != SIGALRM) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

static void handlers_install(void)
{
    static char stack[64 << 10];
    static bool is_installed;
    if (is_installed)
        return;
    is_installed = true;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < COUNT_OF(handled); i++) {
        struct sigaction action = {.sa_handler = on_trouble, .sa_flags = SA_ONSTACK | SA_NODEFER | SA_RESTART};
        sigaction(handled[i], &action, NULL);
    }
}

void guard_set_deadline(long milliseconds)
{
    handlers_install();
    sigset_t wanted;
    sigemptyset(&wanted);
    for (size_t i = 0; i < COUNT_OF(handled); i++)
        sigaddset(&wanted, handled[i]);
    sigprocmask(SIG_UNBLOCK, &wanted, NULL);
    is_late = false;
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000}}, NULL);
}

bool guard_run(void (*work)(void *), void *argument)
{
    handlers_install();
    if (is_late)
        return false;
    sigjmp_buf escape, *outer = innermost;
    if (sigsetjmp(escape, 0)) {
        innermost = outer;
        return false;
    }
    innermost = &escape;
    work(argument);
    innermost = outer;
    return true;
}

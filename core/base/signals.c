#include "core/base/signals.h"

#include "core/base/text.h"

enum { LAST_FAULT_CODE = 10 };

bool signal_is_crash(int number)
{
    return number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE || number == SIGTRAP ||
           number == SIGSYS || number == SIGABRT;
}

bool signal_is_fault(const siginfo_t *info)
{
    return signal_is_crash(info->si_signo) && info->si_signo != SIGABRT && !info->si_errno && info->si_code > 0 &&
           (info->si_code <= LAST_FAULT_CODE || info->si_code == SI_KERNEL);
}

// glibc has these only from 2.32.
#define NAMED(number) [number] = #number
static const char *const names[] = {
    NAMED(SIGHUP),  NAMED(SIGINT),    NAMED(SIGQUIT), NAMED(SIGILL),  NAMED(SIGTRAP),   NAMED(SIGABRT), NAMED(SIGBUS),
    NAMED(SIGFPE),  NAMED(SIGKILL),   NAMED(SIGUSR1), NAMED(SIGSEGV), NAMED(SIGUSR2),   NAMED(SIGPIPE), NAMED(SIGALRM),
    NAMED(SIGTERM), NAMED(SIGSTKFLT), NAMED(SIGCHLD), NAMED(SIGCONT), NAMED(SIGSTOP),   NAMED(SIGTSTP), NAMED(SIGTTIN),
    NAMED(SIGTTOU), NAMED(SIGURG),    NAMED(SIGXCPU), NAMED(SIGXFSZ), NAMED(SIGVTALRM), NAMED(SIGPROF), NAMED(SIGWINCH),
    NAMED(SIGPOLL), NAMED(SIGPWR),    NAMED(SIGSYS),
};

const char *signal_name(struct arena *arena, int number)
{
    return number > 0 && (size_t)number < COUNT_OF(names) ? names[number] : arena_printf(arena, "signal %d", number);
}

int signal_number(const char *name)
{
    for (int number = 1; (size_t)number < COUNT_OF(names); number++)
        if (text_equal(name, names[number]))
            return number;
    return 0;
}

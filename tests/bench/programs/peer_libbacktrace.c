#include <backtrace.h>
#include <signal.h>
#include <stdio.h>

static void on_crash(int number)
{
    backtrace_print(backtrace_create_state(NULL, 0, NULL, NULL), 0, stderr);
    raise(number);
}

__attribute__((constructor)) static void install(void)
{
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_crash, .sa_flags = (int)SA_RESETHAND}, NULL);
}

// Crashes in the state that its first argument names. All but a few end at the line marked FAULT.
#define _GNU_SOURCE
#include "processor.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

static int *volatile nowhere;
static volatile int zero;
static const char *argument;
static pthread_barrier_t barrier;
static ucontext_t caller, coroutine;

static void fault(void)
{
    const char *motto = argument;
    *nowhere = motto != NULL; // FAULT
}

static void aborts(void)
{
    abort(); // ABORT
}

static void trap(void)
{
    __asm__ volatile(BREAKPOINT "; nop"); // TRAP
    puts("survived");
}

static void divide(void)
{
    zero = 7 / zero; // DIVIDE
}

static void overflow(void)
{
    volatile char ballast[4096];
    ballast[0] = 0;
    overflow(); // OVERFLOW
}

static void sent(void)
{
    sigqueue(getpid(), SIGBUS, (union sigval){.sival_int = 77}); // SENT
}

static void vforked(void)
{
    for (int i = 0, status; i < 2; i++) {
        if (vfork() == 0)
            fault();
        wait(&status);
        dprintf(1, "child %d\n", WTERMSIG(status));
    }
    fault();
}

static void *after_main(void *main_thread)
{
    pthread_join((pthread_t)main_thread, NULL);
    usleep(50000); // the kernel lets go of the main thread's memory after waking us
    fault();
    return NULL;
}

static void main_exits(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, after_main, (void *)pthread_self());
    pthread_exit(NULL);
}

static void coroutine_run(void (*body)(void))
{
    static char stack[8192];
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    coroutine.uc_link = &caller;
    makecontext(&coroutine, body, 0);
    swapcontext(&caller, &coroutine);
}

static void in_coroutine(void)
{
    coroutine_run(fault);
}

static void all_block(void)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
}

static void in_blocked_coroutine(void)
{
    all_block();
    coroutine_run(fault);
}

static void nothing(void)
{
}

static void after_blocked_coroutine(void)
{
    all_block();
    coroutine_run(nothing);
    fault();
}

static void after_failed_exec(void)
{
    all_block();
    execv("missing", (char *[]){"missing", NULL});
    fault();
}

static void handle(int number, void (*handler)(int), int flags)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
    sigfillset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

static void on_signal_fault(int number)
{
    dprintf(1, "handler %d\n", number);
    fault();
}

static void full_mask(void)
{
    handle(SIGUSR1, on_signal_fault, 0);
    raise(SIGUSR1);
}

static void on_fault_fault(int number)
{
    dprintf(1, "handler %d\n", number);
    nowhere[4] = 1; // HANDLER
}

static void handler_faults(void)
{
    handle(SIGSEGV, on_fault_fault, 0);
    fault();
}

static void on_fault_abort(int number)
{
    dprintf(1, "handler %d\n", number);
    abort();
}

static void handler_aborts(void)
{
    handle(SIGSEGV, on_fault_abort, 0);
    fault();
}

static void on_fault_reset(int number)
{
    dprintf(1, "handler %d\n", number);
    signal(number, SIG_DFL);
}

static void handler_resets(void)
{
    handle(SIGSEGV, on_fault_reset, 0);
    fault();
}

static void ignored(void)
{
    signal(SIGSEGV, SIG_IGN);
    fault();
}

static void *idler(void *unused)
{
    pthread_barrier_wait(&barrier);
    for (;;)
        pause(); // IDLE
    return unused;
}

static void *racer(void *unused)
{
    pthread_barrier_wait(&barrier);
    fault();
    return unused;
}

static void threads_start(unsigned count, void *(*start)(void *))
{
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 64 << 10);
    pthread_barrier_init(&barrier, NULL, count + 1);
    for (pthread_t thread; count; count--)
        if (pthread_create(&thread, &small, start, NULL) != 0)
            exit(2);
    pthread_barrier_wait(&barrier);
}

static void idle_threads(void)
{
    threads_start((unsigned)atoi(argument), idler);
    usleep(200000);
    struct timeval now;
    gettimeofday(&now, NULL);
    dprintf(1, "%ld%06ld\n", now.tv_sec, now.tv_usec);
    fault();
}

static void racing_threads(void)
{
    threads_start(4, racer);
    fault();
}

// A test sends SIGALRM while the report is being made.
static void on_alarm_exit(int number)
{
    _exit(number);
}

static void alarm_handled(void)
{
    handle(SIGALRM, on_alarm_exit, 0);
    threads_start(2, idler);
    fault();
}

static void on_tick(int number)
{
    (void)number;
}

static void ticking(void)
{
    handle(SIGALRM, on_tick, 0);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
    threads_start(2, idler);
    fault();
}

static void undumpable(void)
{
    prctl(PR_SET_DUMPABLE, 0);
    argument = strdup("in-memory-only");
    fault();
}

static void dumpable(void)
{
    argument = strdup("in-memory-only");
    fault();
}

static void after_command(void)
{
    if (system(argument) == 0)
        fault();
}

static void broken_stderr(void)
{
    int ends[2];
    if (pipe(ends) == 0 && dup2(ends[1], 2) == 2 && close(ends[0]) == 0)
        fault();
}

int main(int count, char **arguments)
{
#define STATE(name)                                                                                                    \
    {                                                                                                                  \
#name, name                                                                                                    \
    }
    static const struct {
        const char *name;
        void (*enter)(void);
    } states[] = {STATE(fault),
                  STATE(aborts),
                  STATE(trap),
                  STATE(divide),
                  STATE(overflow),
                  STATE(sent),
                  STATE(vforked),
                  STATE(main_exits),
                  STATE(in_coroutine),
                  STATE(in_blocked_coroutine),
                  STATE(after_blocked_coroutine),
                  STATE(after_failed_exec),
                  STATE(full_mask),
                  STATE(handler_faults),
                  STATE(handler_aborts),
                  STATE(handler_resets),
                  STATE(ignored),
                  STATE(idle_threads),
                  STATE(racing_threads),
                  STATE(alarm_handled),
                  STATE(ticking),
                  STATE(undumpable),
                  STATE(dumpable),
                  STATE(after_command),
                  STATE(broken_stderr)};
    argument = count > 2 ? arguments[2] : NULL;
    for (size_t i = 0; count > 1 && i < sizeof states / sizeof *states; i++)
        if (strcmp(arguments[1], states[i].name) == 0)
            states[i].enter();
    return 0;
}

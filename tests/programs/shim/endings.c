// Ends, well or badly, in the state that its first argument names. The shim must not change how.
#define _GNU_SOURCE
#include "processor.h"

#include <assert.h>
#include <pthread.h>
#include <seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#define PAGE ((size_t)getpagesize())

enum { MARK_GUARD = 102, PROBE_STEP = 2048 };

static int *volatile nowhere;
static volatile int zero, has_started, may_go;
static const char *argument;
static char *page;

static char *pages_map(size_t size, int protection)
{
    return mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void descend(void)
{
    volatile char ballast[200];
    ballast[0] = 0;
    descend(); // overflow
}

// Each of these is marked with its own name.
static void *crash(void *unused)
{
    char *volatile block = malloc(8);
    if (strcmp(argument, "null") == 0)
        *nowhere = 1; // null
    if (strcmp(argument, "divide") == 0)
        zero = 7 / zero; // divide
    if (strcmp(argument, "trap") == 0)
        __asm__ volatile(UNDEFINED_INSTRUCTION); // trap
    if (strcmp(argument, "wild") == 0)
        *(volatile int *)(0xdeadbeefdeadbeef + zero) = 1; // wild
    if (strcmp(argument, "literal") == 0)
        *(volatile char *)"text" = 1; // literal
    if (strcmp(argument, "truncated") == 0)
        zero = *(volatile char *)mmap(NULL, PAGE, PROT_READ, MAP_SHARED, memfd_create("empty", 0), 0); // truncated
    if (strcmp(argument, "unmapped") == 0 && (page = pages_map(1 << 20, PROT_WRITE)) && munmap(page, 1 << 20) == 0)
        page[(1 << 20) - 1] = 1; // unmapped
    if (strcmp(argument, "overflow") == 0)
        descend();
    if (strcmp(argument, "abort") == 0)
        abort();                             // abort
    assert(strcmp(argument, "assert") != 0); // assert
    free(block);
    if (strcmp(argument, "free") == 0)
        free(block); // free
    return unused;
}

static void thread_run(void *(*start)(void *), const pthread_attr_t *attributes)
{
    pthread_t thread;
    pthread_create(&thread, attributes, start, NULL);
    pthread_join(thread, NULL);
}

static void all_block(void)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
}

static void handle_crashes(void (*handler)(int), int flags)
{
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sigaction(numbers[i], &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
}

static void plain(void)
{
    crash(NULL);
}

static void blocked_thread(void)
{
    all_block();
    thread_run(crash, NULL);
}

static void after_spawn(void)
{
    all_block();
    if (system("grep SigBlk /proc/self/status") == 0)
        crash(NULL);
}

static void on_crash_raise(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

static void raises_again(void)
{
    handle_crashes(on_crash_raise, 0);
    crash(NULL);
}

static void raises_at_once(void)
{
    handle_crashes(on_crash_raise, SA_NODEFER);
    crash(NULL);
}

static void on_crash_say(int number)
{
    dprintf(1, "handler %d\n", number);
}

static void one_shot(void)
{
    handle_crashes(on_crash_say, (int)SA_RESETHAND);
    crash(NULL);
}

static void on_crash_fault(int number)
{
    nowhere[number] = 1;
}

static void handler_faults(void)
{
    handle_crashes(on_crash_fault, 0);
    signal(SIGSEGV, SIG_DFL);
    crash(NULL);
}

static void on_crash_exit(int number)
{
    _exit(number);
}

static void *crash_when_told(void *unused)
{
    for (has_started = 1; !may_go;)
        usleep(100);
    return crash(unused);
}

static pthread_t crasher_start(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, crash_when_told, NULL);
    while (!has_started)
        usleep(100);
    return thread;
}

// The thread has its signals blocked, so the handler must not run.
static void handler_after_blocking(void)
{
    all_block();
    pthread_t thread = crasher_start();
    handle_crashes(on_crash_exit, 0);
    may_go = 1;
    pthread_join(thread, NULL);
}

static void on_crash_use_stack(int number)
{
    volatile char *ballast = __builtin_alloca(1 << 20);
    for (int at = (1 << 20) - 1; at >= 0; at -= PROBE_STEP)
        ballast[at] = 1;
    _exit(number);
}

// Only the main thread has an alternate stack.
static void older_thread(void)
{
    pthread_t thread = crasher_start();
    sigaltstack(&(stack_t){.ss_sp = malloc(1 << 16), .ss_size = 1 << 16}, NULL);
    handle_crashes(on_crash_use_stack, SA_ONSTACK);
    may_go = 1;
    pthread_join(thread, NULL);
}

static void stale_stack(void)
{
    char *stack = pages_map(PAGE + (1 << 16), PROT_READ | PROT_WRITE);
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = 1 << 16}, NULL);
    mprotect(stack, 1 << 16, PROT_NONE);
    crash(NULL);
}

static void on_crash_raise_abort(int number)
{
    (void)number;
    raise(SIGABRT);
}

static void on_crash_abort(int number)
{
    (void)number;
    abort();
}

// It has room for one signal frame, but not for two.
static void cramped_stack_run(void (*handler)(int))
{
    size_t size = (getauxval(AT_MINSIGSTKSZ) ?: 4096) + 1500; // the kernel says from Linux 5.14
    char *area = pages_map(PAGE + (1 << 16), PROT_READ | PROT_WRITE);
    mprotect(area, PAGE, PROT_NONE);
    sigaltstack(&(stack_t){.ss_sp = area + PAGE, .ss_size = size}, NULL);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, NULL);
    crash(NULL);
}

static void cramped_abort(void)
{
    cramped_stack_run(on_crash_abort);
}

static void cramped_raise(void)
{
    cramped_stack_run(on_crash_raise_abort);
}

static void on_barrier(int number)
{
    (void)number;
    mprotect(page, PAGE, PROT_READ | PROT_WRITE);
}

static void on_signal_crash(int number)
{
    (void)number;
    crash(NULL);
}

// The handled fault leaves its siginfo and its trap record where the next signal's frame will lie.
static void after_handled_fault(void)
{
    page = pages_map(PAGE, PROT_NONE);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_barrier, .sa_flags = SA_SIGINFO}, NULL);
    signal(SIGUSR1, on_signal_crash);
    long pid = getpid();
    *(volatile char *)page = 1;
    raw_system_call(SYS_kill, pid, SIGUSR1);
}

static void marked_guard(void)
{
    pthread_attr_t attributes;
    char *stack = pages_map(1 << 18, PROT_READ | PROT_WRITE);
    if (madvise(stack, PAGE, MARK_GUARD) != 0)
        exit(77);
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack, 1 << 18);
    thread_run(crash, &attributes);
}

static void filter_load(int call, uint32_t action)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    if (seccomp_rule_add(filter, action, call, 0) != 0 || seccomp_load(filter) != 0)
        exit(77);
}

static void clone_kills(void)
{
    filter_load(SYS_clone, SCMP_ACT_KILL_PROCESS);
    crash(NULL);
}

static void sigaltstack_kills(void)
{
    filter_load(SYS_sigaltstack, SCMP_ACT_KILL_PROCESS);
    thread_run(crash, NULL);
}

static void sigaction_fails(void)
{
    filter_load(SYS_rt_sigaction, SCMP_ACT_ERRNO(1));
    crash(NULL);
}

static void other_call_kills(void)
{
    filter_load(SYS_swapon, SCMP_ACT_KILL_PROCESS);
    crash(NULL);
}

static void strict_mode(void)
{
    free(malloc(8));
    prctl(PR_SET_SECCOMP, 1);
    crash(NULL);
}

static void on_term_go_on(int number)
{
    may_go = 1;
    usleep(300000);
    dprintf(1, "lived on after %d\n", number);
    raw_system_call(SYS_exit_group, 0, 0);
}

static void on_term_spin_and_exit(int number)
{
    may_go = 1;
    for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 20;)
        continue;
    exit(number);
}

static void unstoppable_run(void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler};
    memset(&action.sa_mask, 0xff, sizeof action.sa_mask);
    sigaction(SIGTERM, &action, NULL);
    crasher_start();
    raise(SIGTERM);
}

static void unstoppable_sleeper(void)
{
    unstoppable_run(on_term_go_on);
}

static void unstoppable_spinner(void)
{
    unstoppable_run(on_term_spin_and_exit);
}

static void on_signal_use_stack(int number)
{
    volatile char *ballast = __builtin_alloca(1 << 20);
    for (int at = (1 << 20) - 1; at >= 0; at -= PROBE_STEP)
        ballast[at] = 1;
    on_crash_say(number);
}

static void *signals_take_together(void *unused)
{
    for (has_started = 1; !may_go;)
        usleep(100);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    raise(SIGINT);
    raise(SIGTERM);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return unused;
}

static void two_pending(void)
{
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_signal_use_stack, .sa_flags = SA_ONSTACK}, NULL);
    pthread_t thread;
    pthread_create(&thread, NULL, signals_take_together, NULL);
    while (!has_started)
        usleep(100);
    signal(SIGTERM, on_signal_use_stack);
    may_go = 1;
    pthread_join(thread, NULL);
    signals_take_together(NULL);
}

static void tiny_fiber(void)
{
    static ucontext_t fiber;
    char *area = pages_map(2 * PAGE, PROT_READ | PROT_WRITE);
    mprotect(area, PAGE, PROT_NONE);
    free(malloc(8));
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_crash_say, .sa_flags = SA_ONSTACK}, NULL);
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = area + PAGE, .ss_size = 2048};
    makecontext(&fiber, plain, 0);
    setcontext(&fiber);
}

static void *filter_own_thread(void *unused)
{
    filter_load(SYS_execve, SCMP_ACT_KILL_PROCESS);
    return unused;
}

static void filter_in_other_thread(void)
{
    all_block();
    thread_run(filter_own_thread, NULL);
    kill(getpid(), SIGABRT);
    after_spawn();
}

// Leaves what looks like the siginfo of a SIGABRT from process 6 where the next signal frame will lie.
static void stack_litter(void)
{
    volatile long words[2048];
    for (int i = 0; i < 2048; i++)
        words[i] = i % 2 == zero ? SIGABRT : 0;
}

static void littered_stack(void)
{
    signal(SIGALRM, on_signal_crash);
    ualarm(20000, 0);
    for (stack_litter();;)
        continue;
}

// As every Python does.
static void interrupt_handled(void)
{
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_crash_say, .sa_flags = SA_ONSTACK}, NULL);
    crash(NULL);
}

int main(int count, char **arguments)
{
    // clang-format off
#define STATE(name) {#name, name}
    static const struct {
        const char *name;
        void (*enter)(void);
    } states[] = {
        STATE(plain), STATE(blocked_thread), STATE(after_spawn), STATE(raises_again), STATE(raises_at_once),
        STATE(one_shot), STATE(handler_after_blocking), STATE(older_thread), STATE(stale_stack), STATE(cramped_abort),
        STATE(cramped_raise), STATE(after_handled_fault), STATE(marked_guard), STATE(clone_kills),
        STATE(sigaltstack_kills), STATE(sigaction_fails), STATE(other_call_kills), STATE(strict_mode),
        STATE(unstoppable_sleeper), STATE(unstoppable_spinner), STATE(interrupt_handled), STATE(handler_faults),
        STATE(two_pending), STATE(tiny_fiber), STATE(filter_in_other_thread), STATE(littered_stack),
    };
    // clang-format on
    argument = arguments[2];
    for (size_t i = 0; count == 3 && i < sizeof states / sizeof *states; i++) {
        if (strcmp(arguments[1], states[i].name) == 0) {
            states[i].enter();
            return 0;
        }
    }
    return 2;
}

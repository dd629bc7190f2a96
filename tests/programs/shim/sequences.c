// Runs a random sequence of signal calls for each seed, and prints everything that a program could observe.
// Usage: sequences FIRST_SEED COUNT
#define _GNU_SOURCE
#include "processor.h"

#include <errno.h>
#include <execinfo.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PICK(array) (array)[below(COUNT_OF(array))]

enum { STEPS = 40, DEPTH_MAX = 3, STACK_SIZE = 256 << 10, PAGE = 4096 };

static const int numbers[] = {SIGSEGV, SIGSEGV, SIGTRAP, SIGBUS, SIGABRT, SIGUSR1, SIGURG, SIGINT, SIGSTKFLT};
static uint64_t state;
static int depth, budget = 400;
static char *program, *guarded;
static __thread sigjmp_buf *escape;
static __thread char *own_stack;
static __thread int is_in_sigset, handlers_running;
static int flags_of[NSIG], has_older_thread;
static sem_t older_thread_starts, older_thread_ends;

static void steps_run(unsigned count);

static unsigned below(unsigned bound)
{
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (unsigned)(state >> 33) % bound;
}

// Unbuffered, and light on the stack.
#define say(...)                                                                                                       \
    do {                                                                                                               \
        char text[200];                                                                                                \
        if (write(1, text, (size_t)snprintf(text, sizeof text, __VA_ARGS__)) < 0)                                      \
            _exit(3);                                                                                                  \
    } while (0)

static unsigned long word(const sigset_t *set)
{
    return *(const unsigned long *)set;
}

static sigset_t random_set(void)
{
    sigset_t set;
    sigemptyset(&set);
    if (below(4) == 0)
        sigfillset(&set);
    for (unsigned count = below(3); count; count--)
        sigaddset(&set, PICK(numbers));
    return set;
}

static void state_say(void)
{
    sigset_t mask, pending;
    stack_t stack;
    sigprocmask(SIG_BLOCK, NULL, &mask);
    sigpending(&pending);
    sigdelset(&pending, SIGCHLD); // which thread takes it is a race
    sigaltstack(NULL, &stack);
    say(" mask %lx pending %lx stack %zu/%d errno %d\n", word(&mask), word(&pending), stack.ss_size, stack.ss_flags,
        errno);
}

static const char *stack_name(const char *here, const ucontext_t *context)
{
    if (own_stack && here > own_stack && here < own_stack + STACK_SIZE)
        return "alternate";
    const char *interrupted = (const char *)CONTEXT_STACK_POINTER(context);
    return here < interrupted && interrupted - here < 16 * PAGE ? "interrupted" : "foreign";
}

// Under strace, no system call may come before "enter" or after "leave".
static void handler_run(int number, ucontext_t *context)
{
    int is_exempt = (flags_of[number] & SA_RESETHAND) || (number == SIGSEGV && (flags_of[number] & SA_ONSTACK));
    say("enter %s\n", is_exempt ? "exempt" : "at once");
    void *frames[100];
    say("handler %d on the %s stack, saved %lx, %d frames", number, stack_name((char *)frames, context),
        word(&context->uc_sigmask), is_in_sigset ? 0 : backtrace(frames, COUNT_OF(frames)));
    state_say();
    mprotect(guarded, PAGE, PROT_READ | PROT_WRITE);
    handlers_running++;
    steps_run(below(3));
    handlers_running--;
    if (escape && below(5) == 0)
        siglongjmp(*escape, 1);
    if (below(12) == 0)
        sigaddset(&context->uc_sigmask, PICK(numbers));
    say("leave\n");
}

static void on_plain(int number, siginfo_t *info, ucontext_t *context)
{
    (void)info;
    handler_run(number, HANDLERS_CONTEXT(context));
}

static void on_detailed(int number, siginfo_t *info, void *context)
{
    int code = info->si_code;
    handler_run(number, context);
    say("leave code %d\n", code);
}

#define on_plain ((sighandler_t)on_plain)

static long handler_name(sighandler_t handler)
{
    return handler == on_plain ? 100 : handler == (sighandler_t)on_detailed ? 200 : (long)handler;
}

static sighandler_t random_handler(void)
{
    static const sighandler_t handlers[] = {SIG_DFL, SIG_IGN, on_plain, on_plain, on_plain, on_plain, on_plain};
    return PICK(handlers);
}

static void action_say(int number, const struct sigaction *action)
{
    // A handler that starts just ahead of a spent one-shot handler sees this flag, as docs/reference/reliability.md
    // says.
    int is_just_spent = handlers_running && action->sa_handler == SIG_DFL && (action->sa_flags & SA_RESETHAND);
    say("action %d: %ld flags %x mask %lx\n", number, handler_name(action->sa_handler),
        action->sa_flags & ~(is_just_spent ? SA_SIGINFO : 0), word(&action->sa_mask));
}

static void action_set(int number)
{
    static const int flags[] = {SA_NODEFER, SA_RESETHAND, SA_ONSTACK, SA_RESTART, SA_SIGINFO, SA_SIGINFO};
    struct sigaction action = {.sa_handler = random_handler()}, before;
    action.sa_mask = random_set();
    for (unsigned count = below(4); count; count--)
        action.sa_flags |= PICK(flags);
    if (action.sa_handler == on_plain && (action.sa_flags & SA_SIGINFO))
        action.sa_sigaction = on_detailed;
    flags_of[number] |= action.sa_flags;
    sigaction(number, &action, &before);
    action_say(number, &before);
    action_say(number, &action);
}

static void action_get(int number)
{
    struct sigaction action;
    sigaction(number, NULL, &action);
    action_say(number, &action);
}

static void action_set_older(int number)
{
    static sighandler_t (*const calls[])(int, sighandler_t) = {signal, sysv_signal, sigset};
    unsigned which = below(COUNT_OF(calls));
    sighandler_t handler = calls[which] == sigset && below(3) == 0 ? SIG_HOLD : random_handler();
    say("call %u sets %ld\n", which, handler_name(handler));
    flags_of[number] |= calls[which] == sysv_signal ? SA_RESETHAND : 0;
    is_in_sigset |= calls[which] == sigset; // the one call that runs handlers below a frame of the shim's
    say("was %ld\n", handler_name(calls[which](number, handler)));
}

static void action_tweak(int number)
{
    say("%d\n", below(4) ? siginterrupt(number, (int)below(2)) : sigignore(number));
}

static void mask_set(int number)
{
    static const int ways[] = {SIG_BLOCK, SIG_UNBLOCK, SIG_UNBLOCK, SIG_SETMASK, SIG_SETMASK, 99};
    sigset_t set = random_set(), before = {0};
    int how = PICK(ways);
    say("how %d set %lx\n", how, word(&set));
    int result = (number % 2 ? sigprocmask : pthread_sigmask)(how, &set, &before);
    say("%d was %lx\n", result, word(&before));
}

static void mask_set_older(int number)
{
    unsigned which = below(4);
    int bit = 1 << (number - 1);
    say("call %u: %x\n", which,
        which == 0   ? sighold(number)
        : which == 1 ? sigrelse(number)
        : which == 2 ? sigblock(bit)
                     : sigsetmask(bit));
}

// Leaves out a difference that docs/reference/reliability.md lists: a signal that is both ignored and blocked.
static int is_left_out(int number)
{
    struct sigaction action;
    sigset_t mask;
    sigaction(number, NULL, &action);
    sigprocmask(SIG_BLOCK, NULL, &mask);
    return action.sa_handler == SIG_IGN && sigismember(&mask, number);
}

static void send_to_thread(int number)
{
    if (!is_left_out(number))
        raise(number);
}

static void send_to_process(int number)
{
    // With two threads the kernel may choose either.
    if (gettid() == getpid() && !has_older_thread && !is_left_out(number))
        below(2) ? kill(getpid(), number) : sigqueue(getpid(), number, (union sigval){0});
}

static void fault(int number)
{
    if (number == SIGSEGV) {
        mprotect(guarded, PAGE, PROT_NONE);
        *(volatile char *)guarded = 1;
    } else if (number == SIGTRAP) {
#ifndef __aarch64__ // there a handler would return to the breakpoint
        __asm__ volatile(BREAKPOINT);
#endif
    } else if (number == SIGABRT && below(4) == 0) {
        abort();
    }
}

static void accept_pending(int number)
{
    sigset_t set;
    siginfo_t info = {0};
    sigemptyset(&set);
    sigaddset(&set, number);
    int result = sigtimedwait(&set, &info, &(struct timespec){0});
    say("took %d code %d\n", result, info.si_code);
}

static void wait_with_mask(int number)
{
    (void)number;
    sigset_t set = random_set();
    say("set %lx\n", word(&set));
    say("%d\n", ppoll(NULL, 0, &(struct timespec){0}, &set));
}

static void stack_set(int number)
{
    if (depth > 1) // whether a handler's return undoes it depends on the process's ancestors
        return;
    if (!own_stack)
        own_stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    say("%d\n", sigaltstack(&(stack_t){own_stack, number == SIGSEGV ? SS_DISABLE : 0, STACK_SIZE}, NULL));
}

static void jump(int number)
{
    sigjmp_buf here, *outer = escape;
    int depth_here = depth;
    if (sigsetjmp(here, number != SIGURG) == 0) {
        escape = &here;
        steps_run(4);
        if (below(2))
            siglongjmp(here, 1);
    }
    escape = outer;
    depth = depth_here;
}

static void steps_run_apart(void)
{
    sigjmp_buf *outer = escape;
    escape = NULL;
    state_say();
    steps_run(4);
    escape = outer;
}

// Then a handler that starts from any other stack would overwrite the running one.
static int is_on_alternate_stack(void)
{
    stack_t stack;
    sigaltstack(NULL, &stack);
    return stack.ss_flags & SS_ONSTACK;
}

static void in_context(int number)
{
    if (is_on_alternate_stack())
        return;
    ucontext_t here, there;
    getcontext(&there);
    say("context %lx\n", word(&there.uc_sigmask));
    there.uc_stack =
        (stack_t){mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 0, STACK_SIZE};
    there.uc_link = &here;
    if (below(2))
        sigaddset(&there.uc_sigmask, number);
    makecontext(&there, steps_run_apart, 0);
    swapcontext(&here, &there);
    say("context %lx\n", word(&here.uc_sigmask));
}

static void *thread_main(void *started)
{
    pthread_mutex_lock(started);
    steps_run_apart();
    return NULL;
}

static void in_thread(int number)
{
    (void)number;
    pthread_t thread;
    pthread_mutex_t started = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&started);
    pthread_create(&thread, NULL, thread_main, &started);
    pthread_mutex_unlock(&started);
    pthread_join(thread, NULL);
}

// It was running before the handlers were set.
static void *older_thread_main(void *unused)
{
    for (;;) {
        sem_wait(&older_thread_starts);
        steps_run_apart();
        sem_post(&older_thread_ends);
    }
    return unused;
}

static void older_thread_start(void)
{
    pthread_t thread;
    sigset_t mask = random_set(), before;
    pthread_sigmask(SIG_SETMASK, &mask, &before);
    pthread_create(&thread, NULL, older_thread_main, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    has_older_thread = getpid();
}

static void in_older_thread(int number)
{
    (void)number;
    if (gettid() != has_older_thread)
        return;
    sem_post(&older_thread_starts);
    sem_wait(&older_thread_ends);
}

static void child_await(pid_t child)
{
    int status = 0;
    waitpid(child, &status, 0);
    say("ended %x\n", status);
}

static void in_child(int number)
{
    char *arguments[] = {program, NULL};
    pid_t child;
    if (number == SIGBUS) {
        posix_spawn(&child, program, NULL, NULL, arguments, environ);
    } else if (number == SIGUSR1) {
        if ((child = vfork()) == 0) {
            signal(SIGSEGV, SIG_DFL);
            sigrelse(SIGTRAP);
            execv(program, arguments);
            _exit(4);
        }
    } else if ((child = fork()) == 0) {
        steps_run_apart();
        if (number == SIGTRAP)
            execl(program, program, "execl", NULL);
        if (number == SIGABRT)
            execlp(program, program, "execlp", NULL);
        if (number == SIGURG)
            execle(program, program, NULL, (char *[]){"WORD=execle", NULL});
        _exit(0);
    }
    child_await(child);
}

static int clone_main(void *number)
{
    action_set((int)(long)number);
    mask_set((int)(long)number);
    action_get(PICK(numbers));
    int sent = PICK(numbers);
    if (!is_left_out(sent))
        kill(getpid(), sent);
    return 0;
}

// The child shares this thread's memory and thread-local storage, and perhaps its actions.
static void in_clone(int number)
{
    if (is_on_alternate_stack())
        return;
    sigjmp_buf *outer = escape;
    int flags = CLONE_VM | CLONE_VFORK | SIGCHLD | (below(2) ? CLONE_SIGHAND : 0), depth_here = depth;
    char *stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    escape = NULL;
    depth = DEPTH_MAX;
    child_await(clone(clone_main, stack + STACK_SIZE, flags, (void *)(long)number));
    depth = depth_here;
    escape = outer;
}

static void steps_run(unsigned count)
{
#define STEP(name)                                                                                                     \
    {                                                                                                                  \
#name, name                                                                                                    \
    }
    static const struct {
        const char *name;
        void (*run)(int);
    } steps[] = {STEP(action_set),     STEP(action_set),      STEP(action_set),
                 STEP(action_get),     STEP(action_get),      STEP(action_set_older),
                 STEP(action_tweak),   STEP(mask_set),        STEP(mask_set),
                 STEP(mask_set),       STEP(mask_set_older),  STEP(send_to_thread),
                 STEP(send_to_thread), STEP(send_to_process), STEP(fault),
                 STEP(accept_pending), STEP(wait_with_mask),  STEP(stack_set),
                 STEP(jump),           STEP(in_context),      STEP(in_thread),
                 STEP(in_child),       STEP(in_older_thread), STEP(in_older_thread),
                 STEP(in_clone)};
    for (depth++; count && depth <= DEPTH_MAX && budget-- > 0; count--) {
        unsigned which = below(COUNT_OF(steps));
        int number = PICK(numbers);
        say("%d %s %d\n", depth, steps[which].name, number);
        errno = 0;
        steps[which].run(number);
        state_say();
    }
    depth--;
}

int main(int count, char **arguments)
{
    program = arguments[0];
    if (count < 3) { // what a new program inherits
        say("started with %s and %s\n", arguments[count - 1], getenv("WORD") ? getenv("WORD") : "no word");
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            action_get(numbers[i]);
        state_say();
        return 0;
    }
    guarded = mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    backtrace(&(void *){0}, 1); // loads the unwinder
    for (int seed = atoi(arguments[1]), end = seed + atoi(arguments[2]); seed < end; seed++) {
        say("seed %d\n", seed);
        pid_t child = fork();
        if (child == 0) {
            state = (uint64_t)seed * 0x9e3779b97f4a7c15ULL;
            if (below(3) == 0)
                older_thread_start();
            // The shim does most where the program has set few actions.
            for (size_t i = 0, share = below(3) * 2; i < COUNT_OF(numbers); i++)
                if (below(5) < share)
                    action_set(numbers[i]);
            steps_run(STEPS);
            _exit(0);
        }
        child_await(child);
    }
    return 0;
}

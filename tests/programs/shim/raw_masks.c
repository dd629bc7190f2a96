// Starts a thread as Go does with cgo: signals are blocked through libc, and unblocked with a raw system call.
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

static int *volatile nowhere;

// What the shim knows Go's runtime by.
void _cgo_topofstack(void)
{
}

static void on_fault(int number)
{
    (void)number;
    dprintf(1, "recovered\n");
    _exit(0);
}

static void *thread_main(void *unused)
{
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &(long){0}, NULL, sizeof(long));
    *nowhere = 1;
    return unused;
}

int main(void)
{
    sigset_t all;
    pthread_t thread;
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_fault}, NULL);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    pthread_create(&thread, NULL, thread_main, NULL);
    pthread_join(thread, NULL);
    return 1;
}

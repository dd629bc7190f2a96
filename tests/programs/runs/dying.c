// Ways to crash that keep the shim from the signal, and ways to be a parent. The first argument picks one.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <err.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

int *volatile nowhere;
static sigjmp_buf recovery;
static const char *way;

static int way_is(const char *name)
{
    return strcmp(way, name) == 0;
}

static void crash(void)
{
    *nowhere = 1; // crash
}

static void on_timer(union sigval unused)
{
    (void)unused;
    crash();
}

static void on_signal(int number)
{
    if (way_is("handler_exits") || way_is("terminated"))
        exit(3); // NOLINT(bugprone-signal-handler,cert-sig30-c)
    // NOLINTBEGIN(bugprone-signal-handler,cert-sig30-c)
    if (way_is("handler_complains"))
        errx(3, "gave up");
    if (way_is("handler_kills"))
        kill(getpid(), SIGKILL);
    if (way_is("handler_execs"))
        execl("/bin/true", "true", (char *)NULL);
    if (way_is("handler_forks") && fork())
        wait(NULL);
    if (way_is("handler_ends_thread"))
        pthread_exit(NULL);
    // NOLINTEND(bugprone-signal-handler,cert-sig30-c)
    if (way_is("probe"))
        siglongjmp(recovery, 1); // NOLINT(bugprone-signal-handler,cert-sig30-c)
    if (way_is("overflow")) {
        signal(number, SIG_DFL);
        raise(number);
    }
    if (!way_is("abort_handler_returns"))
        _exit(3);
}

static int descend(int depth)
{
    volatile char room[200] = {(char)depth};
    return nowhere ? 0 : descend(depth + 1) + room[0];
}

static void *exit_soon(void *unused)
{
    usleep(2000);
    _exit(0);
    return unused;
}

static void mask_set(void)
{
    sigset_t most;
    sigfillset(&most);
    sigdelset(&most, SIGINT);
    sigprocmask(SIG_BLOCK, &most, NULL);
}

static int memory_fill(int mebibytes)
{
    enum { STEP = 1 << 20 };
    for (int i = 0; i < mebibytes; i++) {
        char *volatile block = malloc(STEP);
        memset(block, 1, STEP); // NOLINT(clang-analyzer-unix.Malloc)
    }
    return 0;
}

static pid_t child_start(char **command)
{
    pid_t child = 0;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, "below");
    if (way_is("by_spawn_below"))
        posix_spawn(&child, command[0], &actions, NULL, command, environ);
    else if (way_is("by_spawn"))
        posix_spawnp(&child, command[0], NULL, NULL, command, environ);
    else if ((child = fork()) == 0)
        _exit(way_is("by_list") ? execl(command[0], command[0], command[1], (char *)NULL)
                                : execvp(command[0], command));
    return child;
}

// Each hides the child's death from its own parent, but the last two.
static int parent_play(char **command)
{
    int status = 0;
    char line[1024];
    snprintf(line, sizeof line, "exec %s %s", command[0], command[1] ? command[1] : "");
    if (way_is("by_system"))
        return system(line) == -1;
    if (way_is("by_popen"))
        return pclose(popen(line, "r")) == -1;
    pid_t child = child_start(command);
    if (way_is("by_wait"))
        wait(NULL);
    else if (way_is("by_waitid"))
        waitid(P_PID, (id_t)child, &(siginfo_t){0}, WEXITED);
    else if (way_is("by_wait3"))
        wait3(&status, 0, &(struct rusage){0});
    else if (way_is("by_peeking"))
        waitid(P_PID, (id_t)child, &(siginfo_t){0}, WEXITED | WNOWAIT); // it leaves an orphan to be reaped
    else
        waitpid(child, &status, 0);
    if (way_is("by_passing_on") && system("true") == 0 && WIFSIGNALED(status))
        raise(WTERMSIG(status));
    if (way_is("by_aborting") && status)
        abort();
    return 0;
}

int main(int count, char **words)
{
    way = count > 1 ? words[1] : "";
    if (strncmp(way, "by_", strlen("by_")) == 0)
        return parent_play(words + 2);
    if (way_is("bad_pointer"))
        return execv("/bin/true", (char *[]){words[0], (char *)8, NULL}) != -1;
    if (way_is("large"))
        return memory_fill(20) + pause();
    if (way_is("hog"))
        return memory_fill(1024);
    if (way_is("timer")) {
        timer_t timer;
        timer_create(CLOCK_MONOTONIC,
                     &(struct sigevent){.sigev_notify = SIGEV_THREAD, .sigev_notify_function = on_timer}, &timer);
        timer_settime(timer, 0, &(struct itimerspec){.it_value = {0, 1000}}, NULL);
        pause();
    }
    if (way_is("mask"))
        mask_set();
    if (strstr(way, "handler") || way_is("probe") || way_is("overflow") || way_is("terminated")) {
        signal(SIGSEGV, on_signal);
        signal(SIGABRT, on_signal);
        signal(SIGTERM, on_signal);
    }
    if (way_is("handler_is_raced"))
        pthread_create(&(pthread_t){0}, NULL, exit_soon, NULL);
    if (way_is("terminated"))
        raise(SIGTERM);
    if (strstr(way, "abort"))
        abort(); // abort
    if (way_is("overflow"))
        return descend(0);
    if (!way_is("fine") && !sigsetjmp(recovery, 1))
        crash();
    return 0;
}

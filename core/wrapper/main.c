// faultline-exec: runs a program with Faultline preloaded, in this process's place, so the process id stays.
//
// It needs only libc, so the program runs even where the reporter cannot. It is no script, because a shell drops
// variables with names such as `my.setting`, and resets an ignored SIGCHLD.
#include "preload/wire/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_USAGE = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

static void usage_print(FILE *stream)
{
    fputs("Usage: faultline-exec [--errors] [--heap] [--guard] [--] PROGRAM [ARG...]\n"
          "Example: FAULTLINE_REPORT_DIR=reports faultline-exec ./server --port 8080\n",
          stream);
}

// Returns NULL if it does not print one line and succeed. SIGCHLD must not be ignored.
static char *preload_list_ask(void)
{
    char self[PATH_MAX] = "", command[PATH_MAX], *line = NULL;
    int ends[2], status = -1;
    if (!realpath((const char *)getauxval(AT_EXECFN), self))
        return NULL;
    snprintf(command, sizeof command, "%s/faultline", dirname(self));
    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t child;
    int error = posix_spawn(&child, command, &actions, NULL, (char *[]){command, "config", "--preload", NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    FILE *answer = fdopen(ends[0], "r");
    ssize_t length = answer ? getdelim(&line, &(size_t){0}, '\0', answer) : -1;
    if (answer)
        fclose(answer);
    if (error)
        fprintf(stderr, "faultline-exec: %s: %s\n", command, strerror(error));
    else
        waitpid(child, &status, 0);
    if (status != 0 || length <= 0) {
        free(line);
        return NULL;
    }
    line[length - 1] = '\0';
    return line;
}

// The settings choose the libraries, and only the command reads config files. The program sees no trace of that child.
static void preload_set(void)
{
    sigset_t child_signal, mask, pending;
    struct sigaction action;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_signal, &mask);
    sigpending(&pending);
    sigaction(SIGCHLD, NULL, &action);
    if (action.sa_handler == SIG_IGN)
        signal(SIGCHLD, SIG_DFL);

    char *list = preload_list_ask();
    if (!list)
        fputs("faultline-exec: the program runs without crash reports\n", stderr);
    else if (*list)
        setenv("LD_PRELOAD", list, true);
    if (list && strstr(list, GUARD_LIBRARY))
        setenv(GUARD_ALLOCATOR_VARIABLE, GUARD_ALLOCATOR_VALUE, false);
    free(list);

    if (!sigismember(&pending, SIGCHLD))
        sigtimedwait(&child_signal, NULL, &(struct timespec){0});
    if (action.sa_handler == SIG_IGN)
        signal(SIGCHLD, SIG_IGN);
    sigprocmask(SIG_SETMASK, &mask, NULL);
}

int main(int count, char **words)
{
    char **word = words + (count > 0);
    for (; *word && **word == '-'; word++) {
        if (strcmp(*word, "--errors") == 0) {
            setenv("FAULTLINE_ERRORS", "on", true);
        } else if (strcmp(*word, "--heap") == 0) {
            setenv("FAULTLINE_HEAP", "on", true);
        } else if (strcmp(*word, "--guard") == 0) {
            setenv("FAULTLINE_GUARD", "on", true);
        } else if (strcmp(*word, "--help") == 0 || strcmp(*word, "-h") == 0) {
            usage_print(stdout);
            return 0;
        } else if (strcmp(*word, "--version") == 0) {
            puts("faultline " FAULTLINE_VERSION);
            return 0;
        } else {
            word = strcmp(*word, "--") == 0 ? word + 1 : words + count;
            break;
        }
    }
    if (!*word) {
        usage_print(stderr);
        return EXIT_USAGE;
    }
    preload_set();
    execvp(*word, word);
    int error = errno;
    fprintf(stderr, "faultline-exec: %s: %s\n", *word, strerror(error));
    return error == ENOENT || error == ENOTDIR ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

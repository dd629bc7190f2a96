// Healthy ways to live near a limit. The first argument picks one.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <error.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static volatile int is_done;

static void *complain(void *unused)
{
    errno = ENOENT;
    perror("first");
    error(0, ENOENT, "second");
    return unused;
}

static void *churn(void *unused)
{
    while (!is_done) {
        void *volatile block = malloc(24);
        free(block);
    }
    return unused;
}

static int thread_run(void *(*start)(void *), pthread_t *thread)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, (size_t)PTHREAD_STACK_MIN);
    return pthread_create(thread, &attributes, start, NULL);
}

static int large_block_fails(void)
{
    void *volatile block = malloc(40 << 20);
    int has_failed = !block;
    free(block);
    return has_failed;
}

int main(int count, char **words)
{
    const char *way = words[count - 1];
    pthread_t thread;
    if (strcmp(way, "inherited") == 0)
        return large_block_fails();
    if (strcmp(way, "small_stack") == 0)
        return thread_run(complain, &thread) || pthread_join(thread, NULL);
    if (strcmp(way, "new_pids") == 0) {
        unshare(CLONE_NEWUSER | CLONE_NEWPID);
        complain(NULL);
        return fork() < 0;
    }
    if (thread_run(churn, &thread))
        return 2;
    usleep(5000);
    setrlimit(RLIMIT_DATA, &(struct rlimit){64 << 20, 64 << 20});
    is_done = 1;
    return pthread_join(thread, NULL) || large_block_fails();
}

// Ways to take long, chosen by the first argument. Some make the file "ready" once they are under way.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

static pthread_mutex_t locks[3] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
static pthread_barrier_t barrier;
static volatile int forever = 1;

static void ready(void)
{
    fclose(fopen("ready", "w"));
}

static void *ring_member(void *argument)
{
    size_t index = (size_t)argument;
    pthread_mutex_lock(&locks[index]);
    pthread_barrier_wait(&barrier);
    pthread_mutex_lock(&locks[(index + 1) % 3]); // ring
    return NULL;
}

static void ring(void)
{
    pthread_t threads[3];
    pthread_barrier_init(&barrier, NULL, 3);
    for (size_t i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, ring_member, (void *)i);
    ready();
    pthread_join(threads[0], NULL);
}

static void relock(void)
{
    pthread_mutex_lock(&locks[0]);
    ready();
    pthread_mutex_lock(&locks[0]); // again
}

static void spin(void)
{
    ready();
    while (forever)
        forever = getppid();
}

// Succeeds only if the wait ends with input, and not with EINTR.
static int input_await(void)
{
    int poller = epoll_create1(0);
    struct epoll_event event = {.events = EPOLLIN};
    epoll_ctl(poller, EPOLL_CTL_ADD, STDIN_FILENO, &event);
    ready();
    return epoll_wait(poller, &event, 1, -1) != 1; // input
}

// A parent in vfork cannot be stopped until its child is done.
static int vfork_await(void)
{
    if (vfork() == 0) {
        sleep(3);
        _exit(0);
    }
    return 0;
}

static void *lock_await(void *unused)
{
    pthread_mutex_lock(&locks[0]);
    return unused;
}

static void abandoned_lock_await(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, lock_await, NULL);
    pthread_join(thread, NULL);
    lock_await(NULL);
}

int main(int count, char **arguments)
{
    const char *way = count > 1 ? arguments[1] : "";
    if (strcmp(way, "ring") == 0)
        ring();
    if (strcmp(way, "relock") == 0)
        relock();
    if (strcmp(way, "spin") == 0)
        spin();
    if (strcmp(way, "abandoned") == 0)
        abandoned_lock_await();
    if (strcmp(way, "vfork") == 0) {
        pthread_mutex_lock(&locks[0]);
        pthread_create(&(pthread_t){0}, NULL, lock_await, NULL);
        return vfork_await();
    }
    return strcmp(way, "input") == 0 ? input_await() : 0;
}

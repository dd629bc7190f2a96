// what: A pointer is checked under a lock, and used after the unlock. It seldom crashes.
// command: why --tries 200
// ends: exit 0 || SIGSEGV || SIGABRT
// then: SIGSEGV || SIGABRT
// stdout: varies
// reports: 1
// kind: null-dereference
// expression: current
// fact: data-race
// states: current was checked here
// states: the other, holding lock, wrote current || one thread, holding lock, wrote current
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

struct link {
    long sent;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct link *volatile current;

static void *hang_up(void *unused)
{
    usleep(300);
    pthread_mutex_lock(&lock);
    current = NULL; // ORIGIN stored
    pthread_mutex_unlock(&lock);
    return NULL;
}

int main(void)
{
    pthread_t thread;
    current = calloc(1, sizeof *current);
    pthread_create(&thread, NULL, hang_up, NULL);
    pthread_mutex_lock(&lock);
    int is_up = current != NULL;
    pthread_mutex_unlock(&lock);
    if (is_up)
        current->sent++; // CULPRIT
    pthread_join(thread, NULL);
    return 0;
}

// what: a thread frees a block through a wrapper, so only its callers and its name tell who it was
// preload: libfaultline-heap.so
// flags: -D_GNU_SOURCE
// ends: SIGSEGV
// reports: 1
// kind: bad-address
// expression: block
// fact: use-after-free
// states: freed here by another thread (reaper), in release < reap (freed_by_another_thread.c:
// states: allocated here, in main
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

static sem_t is_freed;

static void release(void *block)
{
    free(block); // ORIGIN freed
}

static void *reap(void *block)
{
    pthread_setname_np(pthread_self(), "reaper");
    release(block);
    sem_post(&is_freed);
    pause();
    return NULL;
}

int main(void)
{
    char *block = malloc(1 << 30); // ORIGIN allocated
    pthread_t thread;
    sem_init(&is_freed, 0, 0);
    pthread_create(&thread, NULL, reap, block);
    sem_wait(&is_freed);
    return block[8]; // CULPRIT
}

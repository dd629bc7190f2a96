// what: A child of fork waits for a worker that only its parent has. Alone, the parent gives up on it.
// command: run --timeout 2
// builds: gcc-O0
// ends: exit 0
// then: exit 124
// reports: 1
// kind: hang
// fact: threads-left-behind
// says: in main: still waiting in sem_wait
// hint: fork-and-threads
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

static sem_t asked, done;

static void *work(void *unused)
{
    while (sem_wait(&asked) == 0)
        sem_post(&done);
    return unused;
}

int main(void)
{
    pthread_t worker;
    pthread_create(&worker, NULL, work, NULL);
    pid_t child = fork();
    if (child == 0) {
        sem_post(&asked);
        return sem_wait(&done);
    }
    sleep(4);
    return kill(child, SIGTERM);
}

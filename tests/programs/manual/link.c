// One thread tests a pointer without the lock under which another clears it.
#include <pthread.h>
#include <unistd.h>

struct link {
    long sent;
};

static struct link first, *current = &first;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER, log_lock = PTHREAD_MUTEX_INITIALIZER;

static void *hang_up(void *unused)
{
    usleep(1000);
    pthread_mutex_lock(&lock);
    current = NULL;
    pthread_mutex_unlock(&lock);
    return unused;
}

int main(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, hang_up, NULL);
    if (current) {
        pthread_mutex_lock(&log_lock);
        pthread_mutex_unlock(&log_lock);
        current->sent++;
    }
    return pthread_join(thread, NULL);
}

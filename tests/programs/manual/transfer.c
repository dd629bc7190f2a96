// Two transfers take the same two locks in opposite orders.
#include <pthread.h>

static pthread_mutex_t accounts[] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
static pthread_barrier_t halfway;

static void *transfer(void *from_second)
{
    pthread_mutex_t *from = &accounts[from_second != NULL];
    pthread_mutex_t *to = &accounts[from_second == NULL];

    pthread_mutex_lock(from);
    pthread_barrier_wait(&halfway);
    pthread_mutex_lock(to);
    return NULL;
}

int main(void)
{
    pthread_t other;
    pthread_barrier_init(&halfway, NULL, 2);
    pthread_create(&other, NULL, transfer, accounts);
    return transfer(NULL) != NULL;
}

// what: A thread could not be created and another was joined, both long before an assertion fails.
// ends: SIGABRT
// reports: 1
// kind: assertion
// never: could not be created
// never: join itself
#include <assert.h>
#include <pthread.h>

static void *work(void *argument)
{
    return argument;
}

int main(int argc, char **argv)
{
    pthread_t thread;
    pthread_attr_t huge;
    pthread_create(&thread, NULL, work, NULL);
    pthread_join(thread, NULL);
    pthread_attr_init(&huge);
    pthread_attr_setstacksize(&huge, 1UL << 47);
    if (pthread_create(&thread, &huge, work, NULL) != 0)
        thread = pthread_self();
    assert(argc == 2); // CULPRIT
    return 0;
}

// what: A thread cannot have the stack that it asks for, and the program asserts that it can.
// ends: SIGABRT
// reports: 1
// kind: assertion
// fact: limit-met
// states: A thread with a stack of 1 GiB could not be created.
#include <assert.h>
#include <pthread.h>
#include <sys/resource.h>

static void *work(void *argument)
{
    return argument;
}

int main(void)
{
    pthread_t thread;
    pthread_attr_t huge;
    setrlimit(RLIMIT_AS, &(struct rlimit){512 << 20, RLIM_INFINITY});
    pthread_attr_init(&huge);
    pthread_attr_setstacksize(&huge, 1 << 30);
    int error = pthread_create(&thread, &huge, work, NULL);
    assert(error == 0); // CULPRIT
    return 0;
}

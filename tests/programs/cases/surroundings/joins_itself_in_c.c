// what: A thread joins itself, and asserts that this works.
// ends: SIGABRT
// reports: 1
// kind: assertion
// fact: self-join
#include <assert.h>
#include <pthread.h>

int main(void)
{
    pthread_t worker = pthread_self();
    int error = pthread_join(worker, NULL);
    assert(error == 0); // CULPRIT
    return pthread_detach(worker);
}

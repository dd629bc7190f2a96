// what: the store has no frame of the user's, so the library's are named
// command: why
// builds: gcc-O0
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: state.held
// states: outside your code by another thread, in
#include <pthread.h>
#include <signal.h>

static int cell;
static union {
    int *held;
    sigset_t set;
} state = {&cell};

int main(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, (void *(*)(void *))sigemptyset, &state);
    pthread_join(thread, NULL);
    return *state.held; // CULPRIT
}

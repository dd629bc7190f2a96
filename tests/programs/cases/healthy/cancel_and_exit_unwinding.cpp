// what: Ends one thread with pthread_cancel and one with pthread_exit, printing the destructors run and the results.
// ends: exit 0
// reports: 0
#include <cstdio>
#include <pthread.h>
#include <unistd.h>

struct Guard {
    const char *name;
    ~Guard()
    {
        std::printf("unwound: %s\n", name);
    }
};

static void *wait_for_cancel(void *)
{
    Guard guard{"cancelled thread"};
    for (;;)
        pause();
}

static void *leave_early(void *result)
{
    Guard guard{"exiting thread"};
    pthread_exit(result);
}

int main()
{
    pthread_t thread;
    void *result;
    pthread_create(&thread, nullptr, wait_for_cancel, nullptr);
    pthread_cancel(thread);
    pthread_join(thread, &result);
    std::printf("result is cancelled: %d\n", result == PTHREAD_CANCELED);

    int token;
    pthread_create(&thread, nullptr, leave_early, &token);
    pthread_join(thread, &result);
    std::printf("result is the token: %d\n", result == &token);
    return 0;
}

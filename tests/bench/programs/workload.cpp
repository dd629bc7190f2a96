// Repeats one call that the shim hooks.
#include <csignal>
#include <cstring>
#include <pthread.h>
#include <stdexcept>

__attribute__((noinline)) static void throw_from(int depth)
{
    if (depth == 0)
        throw std::runtime_error("thrown");
    throw_from(depth - 1);
    __asm__ volatile(""); // no tail call
}

int main(int, char **words)
{
    sigset_t all, before;
    sigfillset(&all);
    for (int i = 0; std::strcmp(words[1], "sigprocmask") == 0 && i < 200000; i++) {
        sigprocmask(SIG_BLOCK, &all, &before);
        sigprocmask(SIG_SETMASK, &before, nullptr);
    }
    for (int i = 0; std::strcmp(words[1], "threads") == 0 && i < 2000; i++) {
        pthread_t thread;
        pthread_create(
            &thread, nullptr, [](void *nothing) { return nothing; }, nullptr);
        pthread_join(thread, nullptr);
    }
    int caught = 0;
    for (int i = 0; std::strcmp(words[1], "throw") == 0 && i < 30000; i++) {
        try {
            throw_from(3);
        } catch (const std::exception &) {
            caught++;
        }
    }
    return caught % 30000;
}

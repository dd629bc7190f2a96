// Values that lie elsewhere than in a slot of the innermost frame.
#include "scene.h"

#include <pthread.h>
#include <stdio.h>

int *volatile nowhere;
volatile double sum;
__thread int requests = 1;

OPAQUE static int countdown(int left)
{
    volatile int doubled = 2 * left;
    return left ? countdown(left - 1) + doubled : *nowhere;
}

SCENE(recursion)
{
    sum = countdown(3 + (int)zero);
}

OPAQUE double scale(double factor, double offset)
{
    return *nowhere * factor + offset;
}

SCENE(vector_registers)
{
    sum = scale(2.5 + (double)zero, 0.125 + (double)zero);
}

struct on_stack {
    long first, second, third;
};

OPAQUE void oversized(long count, const char *label, struct on_stack triple)
{
    volatile char buffer[20 << 20];
    buffer[count] = label[0];
    sum = buffer[zero] + (double)triple.third;
}

SCENE(oversized_frame)
{
    oversized(41 + zero, "rows", (struct on_stack){6, 7, 8});
}

OPAQUE long seventh(long a, long b, long c, long d, long e, long f, long g)
{
    *nowhere = 1;
    return a + b + c + d + e + f + g;
}

__attribute__((weak)) long eighth(long a, long b, long c, long d, long e, long f, long g, long h)
{
    return a + b + c + d + e + f + g + h;
}

#define PUSHING_SCENE(name, alignment, saved)                                                                          \
    SCENE(name)                                                                                                        \
    {                                                                                                                  \
        _Alignas(alignment) struct on_stack kept = {11, 22, 33};                                                       \
        long before = (saved);                                                                                         \
        __asm__ volatile("" : : "r"(&kept) : "memory");                                                                \
        sink = seventh(zero, zero, zero, zero, zero, zero, zero) + before;                                             \
    }

PUSHING_SCENE(pushed_arguments, 8, 0)
PUSHING_SCENE(pushed_arguments_and_saved_registers, 8, zero)
PUSHING_SCENE(pushed_arguments_in_a_realigned_frame, 64, zero)

SCENE(fault_between_pushes_in_a_realigned_frame)
{
    _Alignas(64) struct on_stack kept = {11, 22, 33};
    __asm__ volatile("" : : "r"(&kept) : "memory");
    sink = eighth(zero, zero, zero, zero, zero, zero, *(long *)nowhere, 8);
}

static void *serve(void *library)
{
    requests = 77;
    if (library)
        ((void (*)(int *))dlsym(library, "plugin_run"))(nowhere);
    *nowhere = requests;
    return NULL;
}

static void thread_run(void *library)
{
    pthread_t thread;
    pthread_create(&thread, NULL, serve, library);
    pthread_join(thread, NULL);
}

SCENE(thread_local_variable)
{
    thread_run(NULL);
}

SCENE(thread_local_in_a_plugin)
{
    thread_run(dlopen("./plugin.so", RTLD_NOW));
}

OPAQUE int ping(int left);

OPAQUE int pong(int left)
{
    return ping(left - 1);
}

// By the time that it fails, it has come round through tail calls, and its caller's argument is not its own.
OPAQUE int ping(int left)
{
    if (left > 0)
        return pong(left);
    sum = getchar();
    return *nowhere;
}

SCENE(tail_call_cycle)
{
    sum = ping(555);
}

OPAQUE static void fill(int *out)
{
    *out = 7;
    *nowhere = 1;
}

SCENE(out_parameter)
{
    int filled;
    fill(&filled);
}

OPAQUE static void log_in(const char *password)
{
    *nowhere = password[0];
}

SCENE(secret_under_another_name)
{
    char typed[] = {'h', 'u', 'n', 't', 'e', 'r', '2', 0};
    log_in(typed);
}

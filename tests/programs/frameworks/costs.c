// The measurements of tests/bench/frameworks. Times are the best of several rounds.
#include <execinfo.h>
#include <faultline.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

enum { ROUNDS = 15, CALLS = 50000, FRAMES = 20 };
#ifndef OBJECTS
#define OBJECTS 1000000
#endif

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

#define NANOSECONDS(call)                                                                                              \
    ({                                                                                                                 \
        double best = 1e9;                                                                                             \
        for (int round = 0; round < ROUNDS; round++) {                                                                 \
            double start = now();                                                                                      \
            for (int i = 0; i < CALLS; i++)                                                                            \
                call;                                                                                                  \
            double time = now() - start;                                                                               \
            best = time < best ? time : best;                                                                          \
        }                                                                                                              \
        best * 1e9 / CALLS;                                                                                            \
    })

static __attribute__((noinline)) void captures_time(void)
{
    void *addresses[64];
    if (backtrace(addresses, 64) < FRAMES)
        captures_time();
    else
        printf("%.1f ns, backtrace() %.0f ns\n", NANOSECONDS(faultline_capture()),
               NANOSECONDS(backtrace(addresses, 64)));
    __asm__ volatile("");
}

static __attribute__((noinline)) void object_define(void)
{
    static int count;
    char names[3][32];
    for (int i = 0; i < 3; i++)
        snprintf(names[i], sizeof names[i], "layer/node_%d", count - i);
    faultline_define("node", names[0], (const char *[]){names[1], names[2]}, 2);
    count++;
}

#define TEN(calls) calls calls calls calls calls calls calls calls calls calls

static double peak_megabytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss * 1024 / 1e6;
}

static void objects_measure(const char *path)
{
    double start = now(), before = peak_megabytes();
    for (int i = 0; i < OBJECTS / 1000; i++) {
        TEN(TEN(TEN(object_define();)))
    }
    printf("%.0f MB, defined in %.2f s", peak_megabytes() - before, now() - start);
    start = now();
    if (faultline_export(path) != 0)
        exit(1);
    printf(", exported in %.1f s\n", now() - start);
}

int main(int argc, char **argv)
{
    if (strcmp(argv[1], "files") == 0)
        printf("%.0f\n", NANOSECONDS(open("fixtures/customers/store.ini", O_RDONLY)));
    else if (strcmp(argv[1], "capture") == 0)
        captures_time();
    else
        objects_measure(argv[argc - 1]);
    return 0;
}

// Compares the shim's captured stack with backtrace(), through frames of many shapes. Prints how many agreed.
#include "preload/wire/records.h"

#include <alloca.h>
#include <execinfo.h>
#include <faultline.h>
#include <pthread.h>
#include <stdlib.h>

#define APART __attribute__((noinline))
#define USE(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

static unsigned seed = 1, agreed;
static void descend(int depth);

// The first address is this function's own call, which differs.
static APART void compare(void)
{
    void *theirs[WIRE_STACK_MAX];
    const struct wire_origin *origin = faultline_capture().record;
    size_t count = (size_t)backtrace(theirs, WIRE_STACK_MAX);
    const struct wire_stack *ours = (const struct wire_stack *)origin->stack;
    agreed += ours->count == count && memcmp(ours->addresses + 1, theirs + 1, (count - 1) * sizeof *theirs) == 0;
}

static APART void with_alloca(int depth)
{
    char *bytes = alloca(16 + (size_t)depth * 24);
    descend(depth);
    USE(bytes);
}

static APART void realigned(int depth)
{
    _Alignas(128) char bytes[128];
    char *more = alloca((size_t)depth + 1);
    descend(depth);
    USE(bytes);
    USE(more);
}

static APART void large(int depth)
{
    char bytes[70000];
    descend(depth);
    USE(bytes);
}

static int order(const void *left, const void *right)
{
    descend(*(const int *)left);
    return left < right;
}

static APART void through_libc(int depth)
{
    int pair[] = {depth, depth};
    qsort(pair, 2, sizeof *pair, order);
}

static APART void descend(int depth)
{
    static void (*const shapes[])(int) = {with_alloca, realigned, large, through_libc};
    if (depth)
        shapes[rand_r(&seed) % 4](depth - 1);
    else
        compare();
    USE(&depth);
}

static void *many(void *unused)
{
    for (int i = 0; i < 200; i++)
        descend(i % 40);
    return unused;
}

int main(void)
{
    pthread_t thread;
    many(NULL);
    pthread_create(&thread, NULL, many, NULL);
    pthread_join(thread, NULL);
    printf("%u\n", agreed);
    return 0;
}

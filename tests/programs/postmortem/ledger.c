// Ends in the way that its argument names. Each culprit's line is marked with that name.
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#define SEPARATE __attribute__((noinline))

struct owner {
    volatile long id, discount;
};

struct account {
    int number;
    struct owner *owner;
};

struct account orphan = {4711, NULL};
struct account *volatile current = &orphan;
volatile int zero;
const char *volatile motto = "read only";

static inline __attribute__((always_inline)) long discount_of(const struct account *account)
{
    return account->owner->discount; // @chain @thread @sort @ballast
}

SEPARATE static long balance_of(const struct account *account)
{
    return 1850 - discount_of(account);
}

SEPARATE static void limit_check(int limit)
{
    assert(limit > 0); // @assert
}

SEPARATE static int descend(int depth)
{
    volatile int below = depth < zero ? 0 : descend(depth + 1); // @overflow
    return below + 1;
}

SEPARATE static int share_of(int total)
{
    return total / zero; // @divide
}

SEPARATE static void motto_change(void)
{
    *(char *)motto = 'R'; // @literal
}

static int by_balance(const void *left, const void *right)
{
    return (int)balance_of(current) + *(const int *)left - *(const int *)right;
}

static pthread_barrier_t started;

static void *idle(void *unused)
{
    pthread_barrier_wait(&started);
    while (!zero)
        pause();
    return unused;
}

static void *audit(void *unused)
{
    pthread_barrier_wait(&started);
    zero = (int)balance_of(current);
    return unused;
}

static void threads_run(void)
{
    pthread_t idler, auditor;
    pthread_barrier_init(&started, NULL, 3);
    pthread_create(&idler, NULL, idle, NULL);
    pthread_create(&auditor, NULL, audit, NULL);
    pthread_barrier_wait(&started);
    pthread_join(auditor, NULL);
}

SEPARATE static void input_await(void)
{
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    puts("ready");
    fflush(stdout);
    while (!zero)
        pause(); // @wait
}

int main(int count, char **arguments)
{
    const char *mode = count > 1 ? arguments[1] : "";
    int numbers[] = {3, 1, 2};
    if (!strcmp(mode, "ballast")) {
        size_t size = strtoul(arguments[2], NULL, 10) << 20;
        motto = memset(malloc(size), 1, size);
    }
    if (!strcmp(mode, "chain") || !strcmp(mode, "ballast"))
        zero = (int)balance_of(current);
    if (!strcmp(mode, "assert"))
        limit_check(zero);
    if (!strcmp(mode, "overflow"))
        zero = descend(0);
    if (!strcmp(mode, "divide"))
        zero = share_of(count);
    if (!strcmp(mode, "literal"))
        motto_change();
    if (!strcmp(mode, "sort"))
        qsort(numbers, 3, sizeof *numbers, by_balance);
    if (!strcmp(mode, "thread"))
        threads_run();
    if (!strcmp(mode, "wait"))
        input_await();
    return 0;
}

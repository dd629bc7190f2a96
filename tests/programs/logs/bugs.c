// One bug for each argument. The comments mark lines for the tests.
#include <execinfo.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct order {
    int id, total;
};

static struct order *volatile current;
static volatile int number;

static int order_total(void)
{
    return current->total; // mark: read
}

static void order_create(void)
{
    current = calloc(1, sizeof *current); // mark: allocate
}

static void order_drop(void)
{
    free(current); // mark: free
}

static void *count(void *unused)
{
    number = 1; // mark: race
    return unused;
}

static void race(void)
{
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) {
        pthread_create(&threads[i], NULL, count, NULL); // mark: spawn
        usleep(20000);
    }
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}

static void stack_print(void)
{
    void *addresses[32];
    int size = backtrace(addresses, 32); // mark: print
    backtrace_symbols_fd(addresses, size, STDERR_FILENO);
}

static void on_fault(int signal)
{
    stack_print();
    _exit(128 + signal);
}

static int by_total(const void *left, const void *right)
{
    return order_total() + (left < right);
}

static int descend(int depth) // NOLINT(misc-no-recursion): the bug
{
    return number ? 0 : descend(depth + 1) + 1; // mark: recurse
}

int main(int argc, char **argv)
{
    const char *bug = argc > 1 ? argv[1] : "null";
    if (strcmp(bug, "handler") == 0)
        signal(SIGSEGV, on_fault);
    if (strcmp(bug, "null") == 0 || strcmp(bug, "handler") == 0)
        number = order_total();
    if (strcmp(bug, "sort") == 0)
        qsort((int[]){2, 1}, 2, sizeof(int), by_total);
    if (strcmp(bug, "libc") == 0)
        number = (int)strlen((const char *)current); // mark: strlen
    if (strcmp(bug, "abort") == 0)
        abort(); // mark: abort
    if (strcmp(bug, "divide") == 0)
        number = argc / number; // mark: divide
    if (strcmp(bug, "recurse") == 0)
        number = descend(0);
    if (strcmp(bug, "print") == 0)
        stack_print();
    if (strcmp(bug, "race") == 0)
        race();
    if (strcmp(bug, "overflow") == 0) {
        number = INT_MAX;
        number = number + argc; // mark: overflow
    }
    if (strcmp(bug, "freed") == 0 || strcmp(bug, "twice") == 0) {
        order_create();
        order_drop();
        if (*bug == 't')
            order_drop();
        number = order_total();
    }
    if (strcmp(bug, "leak") == 0) {
        for (int i = 0; i < 10; i++)
            order_create();
        current = NULL;
    }
    return 0;
}

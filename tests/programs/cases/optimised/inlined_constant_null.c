// what: The NULL is a constant argument of an inlined call.
// builds: gcc
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: a
#include <stdio.h>
struct answer {
    long kind;
    const char *text;
};
struct waiter {
    struct waiter *next;
    void (*done)(struct answer *);
};
struct link {
    int busy;
    struct waiter *waiters;
};
static void print_answer(struct answer *a)
{
    puts(a->text); // CULPRIT
    fflush(stdout);
}
static inline void notify(struct link *l, struct waiter *w, struct answer *a)
{
    if (w->done) {
        l->busy = 1;
        w->done(a);
        l->busy = 0;
    }
}
__attribute__((noinline)) void hang_up(struct link *l)
{
    for (struct waiter *w = l->waiters; w; w = w->next)
        notify(l, w, NULL); // ORIGIN produced
}
int main(void)
{
    struct waiter w = {NULL, print_answer};
    struct link l = {0, &w};
    struct link *volatile p = &l;
    hang_up(p);
}

// what: gcc splits a function in two, which is still one frame.
// builds: gcc-O2
// ends: SIGSEGV
// reports: 1
// kind: heap-corruption
// expression: p || none
// unnamed: the value cannot be followed out of the free of glibc 2.31
// stack: release < pool_put < msg_done < main
#include <stdio.h>
#include <stdlib.h>
struct pool {
    char *lo, *hi;
    int live;
    struct pool *more;
};
struct msg {
    char *body;
};
struct pool *pools;
__attribute__((noinline)) void release(void *p)
{
    free(p);
}
static void pool_put(struct pool *pl, void *p)
{
    if (!p)
        return;
    for (; pl; pl = pl->more)
        if (pl->lo <= (char *)p && (char *)p < pl->hi) {
            if (!--pl->live) {
                printf("%p %p\n", pl->lo, pl->hi);
                puts("pool empty");
                fflush(stdout);
                pl->hi = pl->lo;
            }
            return;
        }
    release(p);
}
__attribute__((noinline)) void msg_done(struct msg *m)
{
    pool_put(pools, m->body);
    m->body = NULL;
}
__attribute__((noinline)) void other(void *a, void *b, void *c)
{
    pool_put(pools, a);
    pool_put(pools, b);
    pool_put(pools, c);
}
int main(void)
{
    struct msg m = {(char *)0x7000001230};
    struct msg *volatile p = &m;
    msg_done(p);
}

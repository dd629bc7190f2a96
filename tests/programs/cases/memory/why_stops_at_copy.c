// what: The last store is only a copy of a member that was never set.
// builds: gcc
// command: why
// ends: SIGSEGV
// reports: 1
// kind: bad-jump
// expression: tick
// fact: never-set
// states: engine_new
#include <stdlib.h>
#include <string.h>
struct engine {
    long pad[4];
    int (*tick)(void);
};
char *volatile junk;
__attribute__((noinline)) struct engine *engine_new(void)
{
    struct engine *e = malloc(sizeof *e);
    e->pad[0] = 0;
    return e;
}
__attribute__((noipa)) struct engine *get_tick(struct engine *e, int (**out)(void))
{
    *out = e->tick;
    return e;
}
int main(void)
{
    junk = malloc(sizeof(struct engine));
    memset(junk, 'z', sizeof(struct engine));
    free(junk);
    int (*tick)(void);
    get_tick(engine_new(), &tick);
    return tick ? tick() + 1 : 0;
}

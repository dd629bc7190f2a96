// what: free faults on a wild member; heap history must not cost the name or the store.
// command: why
// ends: SIGSEGV
// reports: 1
// kind: heap-corruption
// needs: glibc 2.34
// expression: j->scratch
#include <stdlib.h>
struct job {
    long id;
    void *scratch;
};
__attribute__((noinline)) void scribble(struct job *j)
{
    j->scratch = (void *)0x7000001230; // ORIGIN stored
}
__attribute__((noinline)) void job_end(struct job *j)
{
    free(j->scratch);
    j->scratch = NULL;
}
int main(void)
{
    static struct job j;
    struct job *volatile p = &j;
    scribble(p);
    job_end(p);
}

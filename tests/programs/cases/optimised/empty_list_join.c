// what: Two paths join before the store; one loaded the member and the other knows that it is 0.
// builds: gcc-O2
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: r->first
// aarch64 expression: r->first || none
// unnamed: on aarch64 the paths do not join, and this one stores through a constant
#include <stdlib.h>
struct stop {
    struct stop *after, *before;
    int id;
};
struct route {
    long tag;
    struct stop *first;
};
void *(*volatile grab)(size_t, size_t) = calloc;
__attribute__((noinline)) struct route *plan(const int *ids, int n)
{
    struct route *r = grab(1, sizeof *r);
    struct stop *last = NULL;
    r->first = NULL;
    for (int k = 0; k < n; k++) {
        struct stop *s = grab(1, sizeof *s);
        s->id = ids[k];
        if (last)
            last->after = s;
        else
            r->first = s;
        last = s;
    }
    r->first->before = last; // CULPRIT
    return r;
}
int main(int argc, char **argv)
{
    int ids[1] = {7};
    return plan(ids, argc - 1) == NULL;
}

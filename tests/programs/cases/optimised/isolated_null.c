// what: The compiler splits off the path on which the pointer is NULL, and reads a constant address there.
// builds: gcc-O2
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: m
#include <stdio.h>
struct dir {
    struct dir *up;
    char pad[56];
    int is_mount;
    int depth;
};
__attribute__((noinline)) int probe(struct dir *d)
{
    return printf("%p\n", (void *)d);
}
static struct dir *mount_of(struct dir *d)
{
    while (d && !d->is_mount)
        d = d->up;
    return d;
}
__attribute__((noinline)) int depth_of_mount(struct dir *d)
{
    struct dir *m = mount_of(d);
    int deep = (m->depth == 3 && probe(m->up)) || // CULPRIT
               (m && m->up && m->up->depth == 3 && probe(m->up->up));
    return deep + probe(d);
}
int main(void)
{
    static struct dir lone;
    struct dir *volatile p = &lone;
    printf("%d\n", depth_of_mount(p));
}

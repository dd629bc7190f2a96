// what: gcc keeps one of two returns of NULL
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: p
// never: The NULL is the one
#include <stdio.h>
#include <stdlib.h>
int n, g;
__attribute__((noinline)) int *find(int k)
{
    if (k < 0) {
        puts("neg");
        n++;
        return NULL;
    }
    if (k > 0) {
        puts("big");
        n++;
        return NULL;
    }
    return &g;
}
int main(int argc, char **v)
{
    int *p = find(argc - 1 - 2 * (argc == 2) + (argc == 1));
    return *p + 1;
}

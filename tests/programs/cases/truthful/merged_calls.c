// what: gcc keeps one call of getenv for two branches, with the line of the one that did not run
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: p
// never: NOPE_B
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int n;
__attribute__((noinline)) int f(int k)
{
    char *p;
    if (k == 1) {
        puts("user");
        p = getenv("NOPE_A");
        n++;
        puts("read");
    } else if (k == 2) {
        fputs("system", stderr);
        p = getenv("NOPE_B");
        n++;
        puts("read");
    } else
        p = "x";
    return *p;
}
int main(int c, char **v)
{
    return f(c) + 1;
}

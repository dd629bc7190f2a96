// what: An overflow into a free block's header is found by a later malloc.
// command: why
// ends: SIGSEGV || SIGABRT
// reports: 1
// kind: heap-corruption
// fact: out-of-bounds
#include <stdlib.h>
#include <string.h>
char *volatile keep;
__attribute__((noinline)) void copy_name(char *to, size_t n)
{
    memset(to, 'n', n); // ORIGIN stored
}
int main(int argc, char **argv)
{
    char *name = keep = malloc(24); // ORIGIN allocated
    char *big = keep = malloc(4096);
    keep = malloc(24);
    free(big);
    copy_name(name, 31 + argc); /* the bug: 32 bytes into 24 */
    keep = malloc(9000);
}

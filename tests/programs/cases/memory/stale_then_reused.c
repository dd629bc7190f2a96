// what: A pointer that realloc left behind is used after its address went to another block.
// builds: gcc
// command: why
// ends: SIGSEGV || SIGABRT
// reports: 1
// kind: heap-corruption
// fact: use-after-free
#include <stdlib.h>
#include <string.h>
char *volatile note, *volatile fence;
__attribute__((noinline)) void grow(char **line, size_t n)
{
    *line = realloc(*line, n); // ORIGIN freed
}
__attribute__((noinline)) void remember(const char *s)
{
    note = strdup(s); // INNOCENT
}
__attribute__((noinline)) void fill(char **line, size_t have, size_t want)
{
    char *mine = *line;
    memset(mine, 'x', have);
    grow(&mine, want); /* the bug: *line is not updated */
    fence = mine;
}
int main(void)
{
    char *line = malloc(4096); // ORIGIN allocated
    fence = malloc(4096);
    fill(&line, 4096, 16384);
    remember("unrelated");
    fill(&line, 4096, 16384);
}

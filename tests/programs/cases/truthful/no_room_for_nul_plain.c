// what: A missing byte for the NUL clears the next block's size, so no hint may doubt the pointer.
// ends: SIGABRT
// reports: 1
// kind: heap-corruption
// fact: invalid-free-or-damage
// hint: none
// offers: why
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((noinline)) char *reserve_for(const char *text)
{
    return malloc(strlen(text));
}

__attribute__((noinline)) void lower_into(char *out, const char *text)
{
    while (*text)
        *out++ = *text++ | 0x20;
    *out = '\0';
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "QuarterlyFiguresNorthern";
    char *key = reserve_for(name);
    char *label = strdup(name);
    lower_into(key, name);
    fprintf(stderr, "%s -> %s\n", label, key);
    free(label); // CULPRIT
    free(key);
    return 0;
}

// what: A library frees through a function pointer, so nothing in its code names the call that the guard refuses.
// command: run --guard
// ends: SIGABRT
// reports: 1
// kind: heap-corruption
// fact: double-free
// never: guard_free
#include "opaque.h"

#include <stdlib.h>

static void (*volatile release)(void *) = free;

int main(void)
{
    char *text = malloc(8); // ORIGIN allocated
    release(text);          // ORIGIN freed
    release(text);          // CULPRIT
    return (int)zero;
}

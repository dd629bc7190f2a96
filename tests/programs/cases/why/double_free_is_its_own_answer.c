// what: the history shows a double free, so there is no store to miss
// command: why
// ends: SIGABRT
// reports: 1
// kind: heap-corruption
// fact: double-free
// never: was not found
#include "opaque.h"

#include <stdlib.h>

int main(void)
{
    void *volatile block = malloc(2040);
    nothing = malloc(2040);
    free(block); // ORIGIN freed
    free(block); // CULPRIT
    return 0;
}

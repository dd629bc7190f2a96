// what: What lies before a pointer into a block looks like a header, so the heap only seems damaged.
// ends: SIGABRT
// reports: 1
// kind: heap-corruption
// builds: O0
// fact: invalid-free-or-damage
// hint: none
// offers: why
#include "opaque.h"

#include <stdlib.h>

int main(void)
{
    long *text = calloc(1, 4096);
    text[1] = 4096;
    free(text + 2 + zero); // CULPRIT
}

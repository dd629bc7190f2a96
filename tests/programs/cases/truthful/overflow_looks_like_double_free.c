// what: an overflow clears the next block's flag, and glibc says "double free or corruption"
// ends: SIGABRT
// reports: 1
// kind: heap-corruption
// fact: double-free-or-damage
// hint: none
// offers: why
// states: a double free or another bad pointer as well as an overflow
#include "opaque.h"

#include <stdlib.h>

int main(void)
{
    volatile char *name = malloc(2040);
    nothing = malloc(2040);
    name[2040 + zero] = 0;
    free((void *)name); // CULPRIT
}

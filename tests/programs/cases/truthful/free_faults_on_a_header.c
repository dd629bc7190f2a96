// what: An overflow has left a header on which free faults, and why can find that store.
// ends: SIGSEGV
// reports: 1
// kind: heap-corruption
// builds: O0
// fact: invalid-free-or-damage
// offers: why
#include "opaque.h"

#include <stdlib.h>
#include <string.h>

int main(void)
{
    char *name = malloc(24), *next = malloc(24);
    memset(name, 'e', 27 + zero);
    nothing = (void *)name;
    free(next); // CULPRIT
}

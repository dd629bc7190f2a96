// what: overruns a block, which the next malloc finds
// ends: SIGABRT
// reports: 1
// kind: heap-corruption
// message: corrupted top size
// hint: late-heap-corruption
// offers: why
#include "opaque.h"

#include <stdlib.h>
#include <string.h>

int main(void)
{
    char *block = malloc(5000);
    memset(block, 'x', zero + 5100);
    nothing = malloc(5000);
}

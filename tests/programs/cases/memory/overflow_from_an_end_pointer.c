// what: An overflow that starts from the end of a block is not the next block's underflow.
// command: run --guard
// builds: O0
// ends: exit 0
// then: SIGSEGV
// reports: 1
// kind: out-of-bounds
// processor: x86_64: the distance is that of 4 KiB pages
// expression: end
#include "opaque.h"

#include <stdlib.h>

int main(void)
{
    char *page = malloc(4096); // ORIGIN allocated
    nothing = malloc(4096);
    char *end = page + 4096;
    end[3000 + zero] = 1; // CULPRIT
    return 0;
}

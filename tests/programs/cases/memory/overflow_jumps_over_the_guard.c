// what: An overflow lands in another block's pages, and is told of the block that it started from.
// command: run --guard
// builds: O0
// ends: exit 0
// then: SIGSEGV
// reports: 1
// kind: out-of-bounds
// processor: x86_64: the distance is that of 4 KiB pages
// expression: name
// without: freed
#include "opaque.h"

#include <stdlib.h>
#include <string.h>

int main(void)
{
    char *name = malloc(100); // ORIGIN allocated
    free(malloc(200));
    memset(name + 8192, 0, 4 + (size_t)zero); // CULPRIT
    return 0;
}

// what: An assertion with no word to watch fails on what was read past a block, and the guarded heap is still asked.
// command: why
// ends: SIGABRT
// reports: 1
// kind: assertion
// states: It is not known to be this crash's cause
#include "opaque.h"

#include <assert.h>
#include <stdlib.h>

static OPAQUE long first_kind(const long *entries)
{
    return entries[2]; // ORIGIN read
}

int main(void)
{
    long *entries = malloc(2 * sizeof *entries + zero); // ORIGIN allocated
    assert(first_kind(entries) == 77);                  // CULPRIT
    free(entries);
}

// what: The copying function runs again for another word, after another store to the source.
// command: why
// builds: O0
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: kept
// states: source was set to NULL here, in early
#include "opaque.h"

#include <stddef.h>

static int cell, *source = &cell, *kept, *spare;

static OPAQUE void copy(int **to)
{
    *to = source; // ORIGIN stored
}

static OPAQUE void early(void)
{
    source = NULL;
}

int main(void)
{
    early();
    copy(&kept);
    source = &cell;
    source = NULL; // INNOCENT
    copy(&spare);
    return *kept; // CULPRIT
}

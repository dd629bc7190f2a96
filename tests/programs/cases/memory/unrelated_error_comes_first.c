// what: A harmless read of a freed block comes before a wild jump, and is not called its cause.
// command: why
// builds: O0
// ends: SIGSEGV
// reports: 1
// kind: bad-address
// states: It is not known to be this crash's cause
// never: The cause
#include "opaque.h"

#include <stdlib.h>

int main(void)
{
    long *volatile stale = calloc(8, sizeof *stale);
    free(stale);
    sink = stale[4];
    return *(int *)(0x7000001230 * (1 + zero)); // CULPRIT
}

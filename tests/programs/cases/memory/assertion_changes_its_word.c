// what: An assertion counts down the word that it tests, which is no store of the kernel's.
// command: why
// builds: O0
// ends: SIGABRT
// reports: 1
// kind: assertion
// never: by the kernel
#include "opaque.h"

#include <assert.h>

OPAQUE void ticket_take(int *left)
{
    assert((*left)-- > 0); // CULPRIT
}

int main(void)
{
    static int left;
    left = -7;
    ticket_take(&left);
}

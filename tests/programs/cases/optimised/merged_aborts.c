// what: The optimiser makes one call of two calls of abort, so either line may be the one.
// builds: gcc-O2
// ends: SIGABRT
// reports: 1
// kind: abort
// says: lead to this one call
#include "opaque.h"

#include <stdlib.h>

OPAQUE int step(int number)
{
    __asm__ volatile(""
                     : "+r"(number));
    return number;
}

OPAQUE int start(int first, int second)
{
    if (step(first))
        abort();
    if (step(second))
        abort();
    return step(0) + 1;
}

int main(int argc, char **argv)
{
    return start(0, argc);
}

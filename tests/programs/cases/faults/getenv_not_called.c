// what: the call of getenv is on a branch that did not run
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// hint: none
// expression: name
#include "opaque.h"

#include <stdlib.h>

static void greet(const char *name)
{
    if (zero)
        name = getenv("USER");
    sink = *name;
}

int main(void)
{
    greet(nothing);
}

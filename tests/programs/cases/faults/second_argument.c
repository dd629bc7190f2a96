// what: the second argument is the NULL
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// states: strcmp faulted on a NULL argument
// expression: found
#include "opaque.h"

#include <string.h>

int main(void)
{
    const char *wanted = "name", *found = nothing;
    sink = strcmp(wanted, found);
}

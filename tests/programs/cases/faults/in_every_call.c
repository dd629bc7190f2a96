// what: the same NULL goes to both calls of the line
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// states: strcmp faulted on a NULL argument
// expression: flag
#include "opaque.h"

#include <string.h>

int main(void)
{
    const char *flag = nothing;
    sink = strcmp(flag, "-h") == 0 || strcmp(flag, "--help") == 0;
}

// what: the NULL is a conversion's argument, and not the stream
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// hint: none
// expression: pattern
#include "opaque.h"

#include <stdio.h>

int main(void)
{
    FILE *file = fopen("/dev/null", "w");
    const char *pattern = nothing;
    fprintf(file, "%n", (int *)pattern);
}

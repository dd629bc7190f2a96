// what: the buffer is NULL, and the stream is not
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// hint: none
// expression: line
#include "opaque.h"

#include <stdio.h>

int main(void)
{
    FILE *file = fopen("/dev/null", "r");
    char *line = nothing;
    fread(line, 1, 80, fopen("/dev/zero", "r"));
    fclose(file);
}

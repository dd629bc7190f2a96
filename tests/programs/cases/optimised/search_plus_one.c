// what: One is added to the NULL of a search that found nothing.
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: value
// says: value is NULL plus 1
// hint: unchecked-search
#include "opaque.h"

#include <stdio.h>
#include <string.h>

OPAQUE int is_quoted(const char *line)
{
    const char *value = strchr(line, '=') + 1; // ORIGIN produced
    puts(line);
    return *value == '"'; // CULPRIT
}

int main(int argc, char **argv)
{
    return is_quoted(argv[argc - 1]);
}

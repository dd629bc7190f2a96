// what: the result of the search has been replaced since
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// hint: none
// expression: equals
#include "opaque.h"

#include <string.h>

int main(void)
{
    char line[] = "a=b";
    char *equals = strchr(line, '=');
    for (int i = 0; i < 2; i++) {
        *equals = '\0';
        equals = nothing;
    }
}

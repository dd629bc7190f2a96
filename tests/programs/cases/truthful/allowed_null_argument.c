// what: the NULL on the line is not what was passed
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: text
#include "opaque.h"

#include <string.h>

int main(void)
{
    char *text = (char *)(zero + 8), *unused = NULL;
    sink = strlen(unused ? unused : text);
}

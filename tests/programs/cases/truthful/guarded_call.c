// what: of two calls, the one with a plain NULL is guarded
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: text
#include "opaque.h"

#include <string.h>

int main(void)
{
    char *text = nothing, *unused = NULL;
    sink = (unused ? strlen(unused) : 0) + strlen(text + zero);
}

// what: of two calls, the one with a plain NULL is guarded
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: text
// gcc-O2 expression: text || none
// clang-O2 expression: text || none
// unnamed: optimised, no variable has a place at the access
#include "opaque.h"

#include <string.h>

int main(void)
{
    char *text = nothing, *unused = NULL;
    sink = (unused ? strlen(unused) : 0) + strlen(text + zero);
}

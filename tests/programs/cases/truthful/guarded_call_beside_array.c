// what: the call that ran was given a member of a NULL struct
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: person
// gcc-O2 expression: person || none
// clang-O2 expression: person || none
// unnamed: optimised, no variable has a place at the access
#include "opaque.h"

#include <string.h>

int main(void)
{
    struct person {
        long id;
        char name[8];
    } *person = nothing;
    char *unused = NULL;
    sink = (unused ? strlen(unused) : 0) + strlen(person->name);
}

// what: the call that ran was given a member of a NULL struct
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: person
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

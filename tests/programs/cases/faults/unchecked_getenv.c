// what: uses a variable that is not set
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// hint: unchecked-getenv
// expression: home
#include "opaque.h"

#include <stdlib.h>
#include <string.h>

int main(void)
{
    const char *home = getenv("NOT_SET_ANYWHERE");
    sink = strlen(home);
}

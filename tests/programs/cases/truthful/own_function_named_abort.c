// what: the program's own functions have the names of the C library's
// flags: -fno-builtin
// builds: O0
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: job
// hint: none
#include "opaque.h"

static OPAQUE int abort(int *job)
{
    return *job; // CULPRIT
}

static OPAQUE int free(int *job)
{
    return abort(job) + 1;
}

int main(void)
{
    return free(nothing) + 1;
}

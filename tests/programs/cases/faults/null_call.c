// what: calls a NULL function pointer
// ends: SIGSEGV
// reports: 1
// kind: null-call
// states: done is NULL
// expression: done
#include "opaque.h"

int main(void)
{
    void (*done)(void) = nothing;
    done();
}

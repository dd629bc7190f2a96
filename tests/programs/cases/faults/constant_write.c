// what: writes into a constant that is no text
// ends: SIGSEGV
// reports: 1
// kind: read-only-write
// hint: none
// states: a read-only part of app
#include "opaque.h"

int main(void)
{
    static const int limits[] = {1, 2};
    ((int *)limits)[zero] = 3;
}

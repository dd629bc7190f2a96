// what: A global pointer has been stepped on by the time that its old value is read through.
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: cursor++ || cursor
#include "opaque.h"

const char *cursor;

OPAQUE int next_byte(void)
{
    return *cursor++; // CULPRIT
}

int main(void)
{
    return next_byte();
}

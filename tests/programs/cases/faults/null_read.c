// what: reads through NULL
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// hint: none
// states: null pointer read
// expression: count
#include "opaque.h"

int main(void)
{
    int *count = nothing;
    sink = *count;
}

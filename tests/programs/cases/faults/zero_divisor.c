// what: divides by zero
// processor: x86-64: an aarch64 division does not trap
// ends: SIGFPE
// reports: 1
// kind: division-by-zero
// states: parts is zero
// expression: parts
#include "opaque.h"

int main(void)
{
    int parts = zero, whole = 7;
    sink = whole / parts;
}

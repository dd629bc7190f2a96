// what: divides the most negative integer by -1
// processor: x86-64: an aarch64 division does not trap
// ends: SIGFPE
// reports: 1
// kind: arithmetic
// states: INT_MIN / -1
#include "opaque.h"

#include <limits.h>

int main(void)
{
    int parts = zero - 1, whole = INT_MIN;
    sink = whole / parts;
}

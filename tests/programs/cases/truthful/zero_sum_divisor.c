// what: the divisor is computed, and the zero variable is guarded
// processor: x86-64: an aarch64 division does not trap
// ends: SIGFPE
// reports: 1
// kind: division-by-zero
#include "opaque.h"

int main(void)
{
    int high = zero + 3, low = 3, unused = 0;
    sink = (unused ? 9 / unused : 0) + 9 / (high ^ low);
}

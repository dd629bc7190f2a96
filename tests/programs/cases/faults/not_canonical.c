// what: reads at an address that cannot exist
// ends: SIGSEGV
// reports: 1
// kind: bad-address
// states: read at 0x123456789abcde0, a wild pointer
// expression: count
#include "opaque.h"

int main(void)
{
    int *count = (int *)(zero + 0x0123456789abcde0);
    sink = *count;
}

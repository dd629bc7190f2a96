// what: reads where nothing is mapped
// ends: SIGSEGV
// reports: 1
// kind: bad-address
// states: read at 0x123456789000, where nothing is mapped
#include "opaque.h"

int main(void)
{
    sink = *(int *)(zero + 0x123456789000);
}

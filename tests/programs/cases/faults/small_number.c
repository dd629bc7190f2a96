// what: uses a small number as a pointer
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// states: or a small number used as a pointer
// expression: count
#include "opaque.h"

int main(void)
{
    int *count = (int *)(zero + 24);
    sink = *count;
}

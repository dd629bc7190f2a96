// what: one local array is larger than the stack
// ends: SIGSEGV
// reports: 1
// kind: stack-overflow
// hint: large-frame
// states: one frame of 67,108,
#include "opaque.h"

int main(void)
{
    char scratch[64 << 20];
    scratch[zero] = 1;
    sink = scratch[zero];
}

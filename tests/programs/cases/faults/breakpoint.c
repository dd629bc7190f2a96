// what: reaches a breakpoint with no debugger
// ends: SIGTRAP
// reports: 1
// kind: trap
// states: reached a breakpoint
#include "processor.h"

int main(void)
{
    __asm__(BREAKPOINT);
}

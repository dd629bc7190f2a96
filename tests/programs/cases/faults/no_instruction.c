// what: runs bytes that are no instruction
// ends: SIGILL
// reports: 1
// kind: illegal-instruction
// aarch64 states: does not run the instruction 0x00010000
// states: bytes that are no instruction
#include "processor.h"

int main(void)
{
    __asm__(NO_INSTRUCTION);
}

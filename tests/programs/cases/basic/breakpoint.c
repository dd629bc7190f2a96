// what: reaches a breakpoint, which on x86-64 leaves the program counter on the next line
// ends: SIGTRAP
// reports: 1
// kind: trap
#ifdef __aarch64__
#define BREAKPOINT "brk #0"
#else
#define BREAKPOINT "int3"
#endif

volatile int steps;

int main(void)
{
    __asm__ volatile(BREAKPOINT); /* CULPRIT */
    steps++;
    return 0;
}

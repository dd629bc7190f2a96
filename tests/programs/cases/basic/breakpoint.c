// what: reaches a breakpoint, which leaves the program counter on the next line
// ends: SIGTRAP
// reports: 1
// kind: trap
volatile int steps;

int main(void)
{
    __asm__ volatile("int3"); /* CULPRIT */
    steps++;
    return 0;
}

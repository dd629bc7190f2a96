// what: Inline assembly has an instruction that the unit's -march does not bring.
// flags: -march=core2
// processor: x86_64: the flag and the instruction are its own
// ends: SIGILL
// reports: 1
// kind: illegal-instruction
// states: It belongs to FMA4.
// hint: none
int main(void)
{
    __asm__ volatile("vfmaddps %xmm0, %xmm1, %xmm2, %xmm3"); // CULPRIT
    return 0;
}

// what: Built with -march for another processor. FMA4 stands in for AVX-512: no processor since 2017 has it.
// flags: -march=bdver1 -grecord-gcc-switches -lm
// ends: SIGILL
// reports: 1
// kind: illegal-instruction
// states: It belongs to FMA4
// fact: other-processor
// hint: other-processor
// processor: x86_64: the flag and the instruction are its own
// states: -march=bdver1
#include <stdio.h>

__attribute__((noinline)) double blend(double from, double step, double amount)
{
    return __builtin_fma(step, amount, from); // CULPRIT
}

int main(int argc, char **argv)
{
    printf("%f\n", blend(argc, 0.5 * argc, 3.0 + argc));
    return 0;
}

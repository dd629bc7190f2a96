#include "core/arch/architecture.h"

#include <cpuid.h>

enum { SAVES_SSE_AND_AVX = 6 };

// Not __builtin_cpu_supports, which asks the processor as every process starts. A virtual machine is slow to answer.
bool wide_vectors_are_usable(void)
{
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE))
        return false;
    __asm__("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return (a & SAVES_SSE_AND_AVX) == SAVES_SSE_AND_AVX && __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_AVX2);
}

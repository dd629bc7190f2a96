// what: divides a double by zero, with that trap enabled
// flags: -D_GNU_SOURCE -lm
// processor: x86-64: few aarch64 processors have such traps
// ends: SIGFPE
// reports: 1
// kind: division-by-zero
// states: floating-point division by zero
#include "opaque.h"

#include <fenv.h>

int main(void)
{
    feenableexcept(FE_DIVBYZERO);
    sink = 1.0 / zero;
}

// what: a vector or atomic access is misaligned
// ends: SIGSEGV
// reports: 1
// kind: bad-address
// hint: misaligned-vector
// aarch64 ends: SIGBUS
#include "opaque.h"

int main(void)
{
    static float cells[8] __attribute__((aligned(16)));
#ifdef __aarch64__
    __atomic_store_n((long *)(cells + zero + 3), 1, __ATOMIC_SEQ_CST);
#else
    typedef float __attribute__((vector_size(16))) four_floats;
    four_floats four = *(four_floats *)(cells + zero + 1);
    sink = four[0];
#endif
}

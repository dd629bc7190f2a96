#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
__attribute__((aligned(1 << 16))) void inner(void)
{
    abort();
}
__attribute__((aligned(1 << 16))) void outer(void)
{
    mprotect((void *)inner, getpagesize(), PROT_READ | PROT_WRITE | PROT_EXEC);
    inner();
}

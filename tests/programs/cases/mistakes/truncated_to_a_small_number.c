// what: one address in 256 has a low half that looks like a small number
// aarch64 expression: zone || none
// unnamed: on aarch64, gcc may extend and use the result with no variable between
// ends: SIGSEGV
// reports: 1
// hint: truncated-pointer
// kind: bad-address
// expression: zone
// states: 32 bits
#include <stdio.h>
#include <sys/mman.h>

__attribute__((noinline)) int zone_find(void)
{
    return (int)(long)mmap((void *)0x7000120000, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

int main(void)
{
    char *zone = (char *)(long)zone_find();
    printf("%d\n", zone[0]); /* CULPRIT */
    return 0;
}

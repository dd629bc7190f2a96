// what: The crash depends on old stack contents, which hooks on malloc change; why must still report it.
// builds: gcc-O2
// command: why
// ends: SIGSEGV
// reports: 1
// kind: bad-address
// expression: unset[0]
#include <stdlib.h>
#include <string.h>
char *volatile keep;
__attribute__((noipa)) void dirty(void)
{
    volatile long pad[512];
    for (int i = 0; i < 512; i++)
        pad[i] = 0x7000001230;
}
__attribute__((noipa)) int is_dirty(long *v)
{
    for (int i = 0; i < 24; i++)
        if (v[i] != 0x7000001230)
            return 0;
    return 1;
}
__attribute__((noipa)) int use(void)
{
    long unset[40];
    return is_dirty(unset) ? *(int *)unset[0] : 0;
}
int main(void)
{
    free(keep = malloc(8));
    dirty();
    keep = malloc(8);
    return use() != 0;
}

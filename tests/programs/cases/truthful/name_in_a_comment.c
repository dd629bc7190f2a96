// what: A comment on the culprit's line holds the name of a pointer to a freed block.
// preload: libfaultline-heap.so
// builds: O0
// ends: SIGSEGV
// reports: 1
// kind: bad-address
// expression: wild
// without: freed allocated
#include <stdint.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    char *old = malloc(32);
    free(old);
    int *wild = (int *)(uintptr_t)(0x123456789000 + argc * 8);
    return *wild; // CULPRIT, and nothing to do with old
}

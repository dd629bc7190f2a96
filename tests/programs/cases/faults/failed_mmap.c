// what: uses MAP_FAILED
// ends: SIGSEGV
// reports: 1
// kind: bad-address
// hint: failed-mmap
// states: The pointer is -1
// expression: bytes
#include "opaque.h"

#include <stddef.h>
#include <sys/mman.h>

int main(void)
{
    char *bytes = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE, -1, 0);
    sink = bytes[8];
}

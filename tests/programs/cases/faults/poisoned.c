// what: the pointer is a fill pattern
// ends: SIGSEGV
// reports: 1
// kind: bad-address
// states: a fill pattern of 0x5a bytes
// expression: count
#include "opaque.h"

#include <string.h>

int main(void)
{
    int *count;
    memset(&count, 0x5a, sizeof count);
    sink = *count;
}

// what: text has overwritten the pointer
// ends: SIGSEGV
// reports: 1
// kind: bad-address
// states: bytes spell "overflow"
// expression: count
#include "opaque.h"

#include <string.h>

int main(void)
{
    int *count;
    memcpy(&count, "overflow", sizeof count);
    sink = *count;
}

// what: a fortified copy is too long
// ends: SIGABRT
// reports: 1
// kind: buffer-overflow
// message: buffer overflow detected
// hint: fortified-copy
#include "opaque.h"

int main(void)
{
    char name[8];
    __builtin___memcpy_chk(name, "more than eight bytes", zero + 16, sizeof name);
}

// what: overruns a local array
// flags: -fstack-protector-strong
// ends: SIGABRT
// reports: 1
// kind: buffer-overflow
// message: stack smashing detected
// hint: stack-smashing
#include "opaque.h"

int main(void)
{
    char name[8];
    for (long i = 0; i < zero + 24; i++)
        name[i] = 'x';
    sink = name[zero];
}

// what: calls abort
// ends: SIGABRT
// reports: 1
// kind: abort
// states: abort was called
#include <stdlib.h>

int main(void)
{
    abort();
}

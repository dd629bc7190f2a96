// what: calls a block of the heap
// ends: SIGSEGV
// reports: 1
// kind: bad-jump
// states: which is data, not code (through done)
// expression: done
#include <stdlib.h>

int main(void)
{
    void (*done)(void) = malloc(16);
    done();
}

// what: frees a local array, which the message alone would not tell from an overflow
// flags: -w
// ends: SIGABRT
// reports: 1
// kind: heap-corruption
// fact: invalid-free
// hint: invalid-free
// offers: nothing
#include <stdlib.h>

int main(void)
{
    _Alignas(16) long cells[8] = {0};
    long *kept = cells + 2;
    free(kept); // CULPRIT
}

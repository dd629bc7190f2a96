// what: frees a pointer that has been moved
// ends: SIGABRT
// reports: 1
// kind: heap-corruption
// hint: invalid-free
#include "opaque.h"

#include <stdlib.h>

int main(void)
{
    char *block = calloc(1, 64);
    free(block + zero + 1);
}

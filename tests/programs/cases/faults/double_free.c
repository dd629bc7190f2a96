// what: frees a block twice
// ends: SIGABRT
// reports: 1
// kind: heap-corruption
// message: double free detected
// hint: double-free
// offers: why
#include <stdlib.h>

int main(void)
{
    char *volatile block = malloc(24);
    free(block);
    free(block);
}

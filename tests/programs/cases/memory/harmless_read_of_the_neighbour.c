// what: A read past the block before is not the cause of a member's NULL.
// command: why
// builds: O0
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: config->port
// never: The cause
#include "opaque.h"

#include <stdlib.h>

struct config {
    int *port;
};

int main(void)
{
    char *name = calloc(1, 16);
    struct config *config = malloc(sizeof *config); // ORIGIN allocated
    sink = name[16 + zero];                         // INNOCENT
    config->port = NULL;                            // ORIGIN stored
    return *config->port;                           // CULPRIT
}

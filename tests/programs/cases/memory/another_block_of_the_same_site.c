// what: A stale read of one block is not the cause of a crash on its sibling.
// command: why
// builds: O0
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: nodes[2]->value
// never: The cause
#include "opaque.h"

#include <stdlib.h>

struct node {
    int *value;
    long weight;
};

int main(void)
{
    struct node *nodes[4];
    for (int i = 0; i < 4; i++)
        nodes[i] = calloc(1, sizeof **nodes);
    free(nodes[0]);
    sink = nodes[0]->weight; // INNOCENT
    nodes[2]->value = NULL;  // ORIGIN stored
    return *nodes[2]->value; // CULPRIT
}

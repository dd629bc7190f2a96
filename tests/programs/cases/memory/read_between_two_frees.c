// what: A node is deleted twice, and the second deletion reads it first.
// command: why
// ends: SIGABRT
// reports: 1
// kind: heap-corruption
// fact: double-free
// states: The cause, caught by a guarded heap in another run, is a use after free
#include "opaque.h"

#include <stdlib.h>

struct node {
    long links[3], children;
};

static OPAQUE void node_drop(struct node *node)
{
    free(node); // ORIGIN freed
    sink = 1;
}

int main(void)
{
    struct node *volatile node = calloc(1, sizeof *node); // ORIGIN allocated
    node_drop(node);
    sink = node->children; // ORIGIN read
    free(node);            // CULPRIT
    return (int)zero;
}

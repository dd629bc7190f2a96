// what: A struct is allocated longer than its last member is declared.
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: node->children[1]
#include "opaque.h"

#include <stdlib.h>

struct node {
    long kind;
    struct node *children[1];
};

#define RIGHT(of) (of)->children[1]

OPAQUE long right_kind(struct node *node)
{
    return RIGHT(node)->kind; // CULPRIT
}

int main(void)
{
    return (int)right_kind(calloc(4, sizeof(struct node)));
}

// what: An inlined call is given a literal NULL, but not for the argument that faults.
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: node || none
// aarch64 expression: node || first || none
// unnamed: the constant may leave no trace of its name
#include "opaque.h"

#include <stddef.h>

struct node {
    struct node *next;
    int value;
};

static inline int weigh(struct node *node, struct node *other)
{
    sink = (long)other;
    return node->value; // CULPRIT
}

OPAQUE int total(struct node *first, struct node *second)
{
    if (first)
        return 0;
    return weigh(first, second) + weigh(second, NULL); // INNOCENT
}

int main(void)
{
    return total((struct node *)zero, (struct node *)zero);
}

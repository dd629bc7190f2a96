// what: DWARF shows the next statement's step along a list as done.
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: at->next || none
// unnamed: by DWARF, the variable holds the NULL too
#include "opaque.h"

struct node {
    long key;
    struct node *next;
    long weight;
};

OPAQUE long pair_weight(struct node *at)
{
    long total = at->key + at->next->key; // CULPRIT
    at = at->next;
    return total + at->weight;
}

struct node lone = {3};

int main(void)
{
    return (int)pair_weight(&lone);
}

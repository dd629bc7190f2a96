// what: In an unrolled loop, DWARF lags behind the step along a list.
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: at || none
// unnamed: by DWARF, the variable has not got the NULL yet
#include "opaque.h"

struct node {
    long key;
    struct node *next;
    long weight;
};

OPAQUE long next_three(struct node *at)
{
    long total = 0;
    for (int i = 0; i < 3; i++) {
        at = at->next;
        total += at->key; // CULPRIT
    }
    return total;
}

struct node third = {3}, second = {2, &third}, first = {1, &second};

int main(void)
{
    return (int)next_three(&first);
}

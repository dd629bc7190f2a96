// what: The next statement gives the NULL to a variable that is sound in this one.
// flags: -Os
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: ahead || none
// unnamed: DWARF may have lost the variable
#include "opaque.h"

struct node {
    long key;
    struct node *next;
    long weight;
};

OPAQUE long pairs(struct node *behind, int count)
{
    struct node *ahead = behind->next;
    long total = 0;
    while (count--) {
        total += ahead->key + behind->key; // CULPRIT
        behind = ahead;
        ahead = behind->next;
    }
    return total;
}

struct node second = {1}, first = {1, &second};

int main(int argc, char **argv)
{
    return (int)pairs(&first, 4 + argc);
}

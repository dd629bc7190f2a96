// what: In an unrolled loop, the store that follows the fault belongs to the next round.
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: current
#include "opaque.h"

struct node {
    long key;
    struct node *next;
    long weight;
};

struct walk {
    struct node *last;
};

OPAQUE long spread(struct walk *walk, struct node **nodes, int count)
{
    long total = 0;
    struct node *current = nodes[0];
    for (int i = 1; i < count; i++) {
        walk->last = current;
        current = nodes[i];
        total += current->key - walk->last->key; // CULPRIT
    }
    return total;
}

struct node one = {1}, *nodes[20] = {&one, &one, &one, &one, &one};
struct walk walk;

int main(int argc, char **argv)
{
    return (int)spread(&walk, nodes, 18 + argc);
}

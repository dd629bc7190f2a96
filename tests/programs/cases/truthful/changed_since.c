// what: the NULL has moved between variables on the line
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: saved
#include "opaque.h"

#include <stddef.h>

struct node {
    struct node *next;
    int value;
};

int main(void)
{
    struct node last = {NULL, 1}, *node = &last, *spare = nothing, *saved;
    sink = (saved = spare, spare = node, node = NULL, saved->value);
}

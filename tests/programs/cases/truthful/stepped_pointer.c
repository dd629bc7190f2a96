// what: another NULL on the line is guarded
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: node
// gcc-O2 expression: node || none
// clang-O2 expression: node || none
// unnamed: optimised, no variable has a place at the access
#include "opaque.h"

#include <stddef.h>

struct node {
    struct node *next;
    int value;
};

int main(void)
{
    struct node last = {NULL, 1}, *node = &last, *other = NULL;
    sink = (other ? other->value : 0) + (node = node->next)->value;
}

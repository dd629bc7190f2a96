// what: the expression is spread over three lines
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// states: node->next->next is NULL
// expression: node->next->next
#include "opaque.h"

#include <stddef.h>

struct node {
    struct node *next;
    int value;
};

int main(void)
{
    struct node last = {NULL, 1}, first = {&last, 0}, *node = &first, *next = NULL;
    // clang-format off
    sink = node->
        next->
        next->value;
    // clang-format on
}

// what: the NULL is a result, and the variable beside it is guarded
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: getenv("NOT_SET_ANYWHERE")
#include "opaque.h"

#include <stdlib.h>

struct node {
    struct node *next;
    int value;
};

int main(void)
{
    struct node *other = NULL;
    sink = (other && other->value) + ((struct node *)getenv("NOT_SET_ANYWHERE"))->value;
}

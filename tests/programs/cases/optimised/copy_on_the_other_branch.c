// what: A member holds a copy of the NULL, but the branch that ran used the argument.
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: given || none
// unnamed: both branches may share one load
#include "opaque.h"

struct node {
    struct node *next;
    int value;
};

OPAQUE void notify(struct node *node)
{
    __asm__ volatile(""
                     :
                     : "r"(node)
                     : "memory");
}

OPAQUE int link_and_read(struct node *head, struct node *given, int is_direct)
{
    head->next = given;
    notify(head);
    return is_direct ? given->value : head->next->value; // CULPRIT
}

int main(void)
{
    struct node head;
    return link_and_read(&head, (struct node *)zero, !zero);
}

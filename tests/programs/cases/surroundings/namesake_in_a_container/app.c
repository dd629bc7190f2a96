#include <stdlib.h>
void push(void *item);
#ifdef LIBRARY
struct node {
    struct node *next;
    void *item;
} * head;
void push(void *item)
{
    struct node *node = malloc(sizeof *node);
    *node = (struct node){head, item};
    head = node;
}
#else
struct node {
    int key;
    char *label;
    struct node *next;
};
int main(void)
{
    struct node *node = calloc(1, sizeof *node);
    push(node);
    return node->label[0]; // CULPRIT
}
#endif

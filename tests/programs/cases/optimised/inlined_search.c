// what: The NULL comes from a search that has been inlined.
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: item
// says: The value came from find
#include "opaque.h"

#include <stdio.h>

struct item {
    int id;
    long price;
    struct item *next;
};

static struct item *find(struct item *head, int id)
{
    for (struct item *at = head; at; at = at->next)
        if (at->id == id)
            return at;
    return NULL;
}

OPAQUE long price_of(struct item *item)
{
    return item->price; // CULPRIT
}

OPAQUE long quote(struct item *head, int id)
{
    struct item *wanted = find(head, id); // ORIGIN produced
    puts("quoting");
    return price_of(wanted) + 1;
}

struct item only = {1, 2, NULL};

int main(int argc, char **argv)
{
    return (int)quote(&only, argc + 1);
}

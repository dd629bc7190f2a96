// what: Most ways make the value in an inlined call, but the one that ran has called another function.
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: last || none
// unnamed: gcc gives the variable no place after the loop
// never: came from copy_of
#include "opaque.h"

#include <stdlib.h>

struct token {
    long kind;
    struct token *next;
};

static struct token *copy_of(const struct token *token)
{
    struct token *copy = calloc(1, sizeof *copy);
    if (copy && token->kind)
        copy->kind = token->kind;
    return copy;
}

OPAQUE struct token *quoted(long kind)
{
    sink += kind;
    return nothing;
}

OPAQUE void expand(const struct token *token, struct token *last)
{
    do {
        if (token->kind == 1)
            last = quoted(token->kind);
        else
            last = last->next = copy_of(token);
    } while ((token = token->next));
    last->next = 0; // CULPRIT
}

struct token head, second = {1}, first = {2, &second};

int main(void)
{
    expand(&first, &head);
}

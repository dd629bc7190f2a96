// what: One instruction does two assignments, with a comment between them.
// builds: gcc-O2
// command: why
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: cart->items
#include <stdlib.h>

struct cart {
    int *owner, *items;
};

__attribute__((noipa)) void reset(struct cart *cart)
{
    cart->owner = NULL; // INNOCENT
    // and the items
    cart->items = NULL; // ORIGIN stored
}

__attribute__((noipa)) int use(struct cart *cart)
{
    return *cart->items;
}

int main(void)
{
    static int one;
    struct cart *cart = malloc(sizeof *cart);
    cart->owner = cart->items = &one;
    use(cart);
    reset(cart);
    return use(cart);
}

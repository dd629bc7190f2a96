// what: The underline is on the use that faulted, and not on a later one.
// builds: O0
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: at
// says: |            ~~ <--- HERE
#include "opaque.h"

struct node {
    struct node *next;
    int value;
};

int main(void)
{
    struct node *at = nothing;
    return at->value < 100 && at->value > 0; // CULPRIT
}

// what: gcc gives a variable that is never used one register for the whole function, where two ways then put a global.
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: current
#include "opaque.h"

struct job {
    long id, cost;
};

struct job *current, fallback;

OPAQUE struct job *default_job(void)
{
    return sink ? 0 : &fallback;
}

OPAQUE long cost(void)
{
    struct job *unused = nothing;
    if (zero > 5)
        current = default_job();
    return current->cost; // CULPRIT
}

int main(void)
{
    return (int)cost();
}

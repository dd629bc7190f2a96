// what: A NULL is read through a pointer to an argument that was passed on the stack. That frame is alive.
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: options->depth
// never: has returned
#include "opaque.h"

struct options {
    long width, height;
    int *depth;
    long flags;
};

OPAQUE int depth_read(const struct options *options)
{
    return *options->depth + (int)options->flags; // CULPRIT
}

OPAQUE int window_open(struct options options)
{
    return depth_read(&options) + 1;
}

int main(void)
{
    return window_open((struct options){.width = 3}) + 1;
}

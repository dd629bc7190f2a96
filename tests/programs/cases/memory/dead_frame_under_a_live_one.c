// what: A pointer outlives its local, and a function that is still running has that part of the stack now.
// command: why
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: pending->status
// fact: dead-frame
#include "opaque.h"

struct request {
    int *status;
};

static struct request *volatile pending;
static int status;

OPAQUE void request_queue(struct request *request)
{
    pending = request; // NOLINT(clang-analyzer-core.StackAddressEscape)
}

OPAQUE void request_start(void)
{
    struct {
        long before[2];
        struct request request;
        long after[2];
    } job = {.request = {&status}};
    request_queue(&job.request);
}

OPAQUE int request_finish(void)
{
    return *pending->status; // CULPRIT
}

OPAQUE int loop_turn(void)
{
    volatile long a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0; // INNOCENT
    return request_finish() + (int)(a + b + c + d + e + f + g + h);
}

int main(void)
{
    request_start();
    return loop_turn() + 1;
}

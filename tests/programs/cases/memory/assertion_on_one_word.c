// what: An assertion fails on a member that was cleared long before.
// command: why
// ends: SIGABRT
// reports: 1
// kind: assertion
// states: queue->is_open was set to 0 here
#include "opaque.h"

#include <assert.h>
#include <stdlib.h>

struct queue {
    int count, is_open;
};

static OPAQUE void queue_close(volatile struct queue *queue)
{
    queue->is_open = 0; // ORIGIN stored
}

OPAQUE int queue_count(struct queue *queue)
{
    assert(queue->is_open); // CULPRIT
    return queue->count;
}

int main(void)
{
    struct queue *volatile queue = calloc(1, sizeof *queue);
    queue->is_open = 1;
    queue_close(queue);
    return queue_count(queue);
}

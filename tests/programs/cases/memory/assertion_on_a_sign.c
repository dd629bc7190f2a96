// what: A count falls below zero, and falls further before an assertion looks at it.
// command: why
// ends: SIGABRT
// reports: 1
// kind: assertion
// states: That store made the condition false
#include "opaque.h"

#include <assert.h>
#include <stdlib.h>

struct pool {
    int size, idle;
};

static OPAQUE void pool_steal(volatile struct pool *pool)
{
    pool->idle -= 2; // ORIGIN stored
}

static OPAQUE void pool_take(volatile struct pool *pool)
{
    pool->idle--; // INNOCENT
}

OPAQUE int pool_busy(struct pool *pool)
{
    assert(pool->idle >= 0); // CULPRIT
    return pool->size - pool->idle;
}

int main(void)
{
    struct pool *volatile pool = calloc(1, sizeof *pool);
    pool->idle = 2;
    pool_take(pool);
    pool_steal(pool);
    pool_take(pool);
    return pool_busy(pool);
}

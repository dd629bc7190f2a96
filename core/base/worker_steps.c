// What a job calls, inside the worker.
#include "core/base/clock.h"
#include "core/base/table.h"
#include "core/base/worker.h"
#include "core/base/worker_board.h"

#include <unistd.h>

// No step begins after this part of an attempt's time, so that what has been found by then is not lost.
#define STEP_SHARE 0.8

struct worker_board *own_board;

void worker_become(void)
{
    static struct worker_board unwatched;
    own_board = &unwatched;
}

static bool is_skipped(uint64_t step)
{
    for (size_t i = 0; i < SKIPPED_STEPS_MAX; i++)
        if (own_board->skipped[i] == step)
            return true;
    double used_ns = (double)(clock_now_ns() - own_board->started_ns);
    return own_board->skips_all || (own_board->allowed_ns && used_ns > STEP_SHARE * (double)own_board->allowed_ns);
}

bool worker_step_begin(const char *name)
{
    if (!own_board)
        return true;
    uint64_t step = hash_text(HASH_START, name);
    if (own_board->depth >= STEP_DEPTH_MAX || is_skipped(step))
        return false;
    own_board->steps[own_board->depth++] = step;
    return true;
}

void worker_step_end(void)
{
    if (own_board)
        own_board->depth--;
}

void worker_commit(void)
{
    if (own_board && attempt_settle(own_board, ATTEMPT_COMMITTED) == ATTEMPT_ABANDONED)
        _exit(1); // it is about to be killed, and another will do the job
}

void worker_restart_clock(void)
{
    if (own_board)
        own_board->started_ns = clock_now_ns();
}

unsigned worker_attempt(void)
{
    return own_board ? own_board->attempt : 0;
}

// The page that a worker shares with its supervisor. The worker may have scribbled on it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { STEP_DEPTH_MAX = 8, SKIPPED_STEPS_MAX = 32 };
enum attempt_phase { ATTEMPT_RUNNING, ATTEMPT_COMMITTED, ATTEMPT_ABANDONED };

// Steps are known by the hashes of their names.
struct worker_board {
    // Set by the supervisor before each attempt.
    unsigned attempt;
    int64_t allowed_ns; // 0 for no limit
    bool skips_all;
    uint64_t skipped[SKIPPED_STEPS_MAX];

    volatile int phase;
    _Atomic int64_t started_ns;
    unsigned depth;
    uint64_t steps[STEP_DEPTH_MAX];
};

// Moves a running attempt on, in one step, because both sides may try at once. Returns the phase that it is in now.
static inline int attempt_settle(struct worker_board *board, enum attempt_phase wanted)
{
    __sync_bool_compare_and_swap(&board->phase, ATTEMPT_RUNNING, (int)wanted);
    return board->phase;
}

// Of the worker that this process is; else NULL.
extern struct worker_board *own_board;

// Runs work that reads untrusted debug info or memory in a process of its own, which is killed at its deadline.
//
// The work names its risky steps. If the worker dies or runs late inside one, the request is tried again in a new
// worker, which skips that step. A last attempt skips them all. So work must change nothing outside until it commits.
#pragma once

#include "core/base/buffer.h"

#include <stdbool.h>

struct worker;

// Runs in a fork of the caller, made at the first request and kept for later ones.
typedef void worker_job(const struct buffer *request, struct buffer *reply, void *argument);

// Its process ends with the arena.
struct worker *worker_create(struct arena *arena, worker_job *job, void *argument);
// Appends the reply. 0 seconds means no deadline. On failure errno is ETIMEDOUT, ECHILD if every attempt died, or else
// says why no process could be started. A worker that asks serves the request itself, under its own deadline.
MUST_CHECK bool worker_ask(struct worker *worker, const void *request, size_t size, double seconds,
                           struct buffer *reply);
// The same, but if no process can be started, this one serves its own requests from then on, with no deadline.
MUST_CHECK bool worker_ask_or_serve(struct worker *worker, const void *request, size_t size, double seconds,
                                    struct buffer *reply);

// A first attempt can do without a fork, if another process watches this one and starts a second in its place.

// Whether this process is fit for that, and no worker itself.
bool worker_may_serve_here(void);
// How much of the time that attempt has.
double worker_first_share(double seconds);
// A descriptor from which that second process learns what has failed, or -1.
int worker_share_board(struct worker *worker);
void worker_serve_here(struct worker *worker, const void *request, size_t size, double seconds, struct buffer *reply);
// In the second, so that its next request goes on from there. `board` may be -1. False if the job had committed.
MUST_CHECK bool worker_inherit(struct worker *worker, int board);

// Has this process serve its own requests in any case, because something else holds it to a deadline.
void worker_become(void);
// Ends its process, if it has one. The next request starts another.
void worker_stop(struct worker *worker);

// The rest are for the job. Outside a worker they do nothing.

// False if the step is to be skipped. Otherwise worker_step_end must follow. Steps may nest.
MUST_CHECK bool worker_step_begin(const char *name);
void worker_step_end(void);
// From here on the job is not tried again, and has time to finish.
void worker_commit(void);
// Gives the attempt its whole time again.
void worker_restart_clock(void);
// 0 for the first at a request.
unsigned worker_attempt(void);

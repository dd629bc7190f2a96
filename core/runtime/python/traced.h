// Stacks that libraries keep as the text of a traceback. Each is empty if there is none.
#pragma once

#include "core/report/report.h"
#include "core/runtime/python/calls.h"

// Of a worker process, from the text of the cause that a pool gives its exception.
struct frames remote_frames(const struct python *python, uint64_t text);
// Of the forward call, for an exception from PyTorch's backward pass under anomaly detection.
struct frames forward_frames(const struct python *python, const struct python_calls *raised);

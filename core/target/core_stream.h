// A core on standard input. It is read out of order, so what comes through a pipe goes into a file first.
#pragma once

#include "core/base/error.h"

// A descriptor of its own for a file that holds the core, or -1. A file that it makes has no name.
int core_stream_take(struct error *error);

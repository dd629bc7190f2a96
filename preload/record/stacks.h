// The calling thread's stack, kept for good.
#pragma once

#include "preload/record/capture.h"

// A wire_stack of at most `depth` frames, or 0. The same stack always has the same address.
uint64_t intern_stack(struct call_site site, size_t depth);
// Addresses may get a new meaning when a library is unloaded.
void stacks_forget(void);

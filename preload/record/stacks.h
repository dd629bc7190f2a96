// The calling thread's stack, kept for good.
#pragma once

#include "preload/record/capture.h"
#include "preload/wire/records.h"

// The address of a wire_script_stack, or 0. libfaultline-errors.so sets it in a Python process.
extern uint64_t (*script_stack_source)(void);

// With the script's frames, if there are any.
void short_stack_capture(struct call_site site, struct wire_short_stack *stack);
// A wire_stack of at most `depth` frames, or 0. The same stack always has the same address.
uint64_t intern_stack(struct call_site site, size_t depth);
// Addresses may get a new meaning when a library is unloaded.
void stacks_forget(void);

// The calling thread's return addresses, at a few nanoseconds a frame. No lock, no allocation, and no read that can
// fault.
#pragma once

#include "preload/arch/processor.h"

#include <stdbool.h>

// A caller's registers, just after the return.
struct call_site {
    uint64_t return_address, stack_pointer, frame_pointer;
};

// Where the present function was called from.
#define CALL_SITE                                                                                                      \
    ((struct call_site){(uint64_t)__builtin_return_address(0), CALLERS_STACK_POINTER,                                  \
                        *(uint64_t *)__builtin_frame_address(0)})

enum { SHAPE_DEPTH_MAX = 16 };

// Where a stack's return addresses lay, in words above the call site's stack pointer. The first is not on the stack.
struct stack_shape {
    uint16_t places[SHAPE_DEPTH_MAX];
    bool is_fixed; // the addresses alone decide these places, and where the stack ends
};

size_t stack_capture(struct call_site site, uint64_t *addresses, size_t limit);
size_t stack_capture_shaped(struct call_site site, uint64_t *addresses, size_t limit, struct stack_shape *shape);
// Addresses may get a new meaning when a library is unloaded.
void stack_capture_forget(void);

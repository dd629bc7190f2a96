// How to get from a frame to its caller, read from .eh_frame.
//
// The host gets no real unwinder: libunwind takes over its C++ exceptions and keeps a pipe open, and libgcc's is slow
// and allocates on first use. Compiled code needs only the rules below, and anything else ends the stack.
#pragma once

#include <stdint.h>

enum step_base { STEP_END, STEP_FROM_SP, STEP_FROM_FP, STEP_THROUGH_FP };

struct step {
    enum step_base base;
    int64_t frame_offset;    // the caller's stack pointer is base + this, or is stored there (THROUGH)
    int64_t saved_fp_offset; // from the caller's stack pointer; 0 if the frame pointer is unchanged
    int64_t return_offset;   // likewise, of the return address
};

struct step step_at(uint64_t instruction);

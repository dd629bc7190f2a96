// The large buffers, of which a healthy process touches only the first bytes.
#pragma once

#include "preload/arch/processor.h"
#include "preload/crash/session.h"

struct reserve {
    char saved_text[48 << 10]; // filled from the front
    _Alignas(64) char main_alternate_stack[SIGNAL_FRAME_MAX + (52 << 10)];
    _Alignas(16) char abort_stack[SIGNAL_FRAME_MAX + (4 << 10)];
    struct session session; // a mapping made at the crash could cover the very address that faulted
};

// Linkers put common symbols after all other data. So the small variables stay together, and cost fewer page faults.
__attribute__((common)) struct reserve reserve;

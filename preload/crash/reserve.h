// The large buffers, of which a healthy process touches only the first bytes.
#pragma once

#include "preload/crash/session.h"
#include "preload/crash/signals.h"

struct reserve {
    char saved_text[48 << 10]; // filled from the front
    _Alignas(16) char main_alternate_stack[ALTERNATE_STACK_SIZE];
    struct session session; // for a process that can map no more memory
};

// Linkers put common symbols after all other data. So the small variables stay together, and cost fewer page faults.
__attribute__((common)) struct reserve reserve;

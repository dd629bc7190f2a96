// Evaluates DWARF expressions: where a variable is, and how to unwind by .debug_frame.
#pragma once

#include "core/debuginfo/space.h"

enum { LOCATION_BYTES_MAX = 64 };

// A frame to evaluate in.
struct machine {
    struct target *target;
    const struct image *image;
    const struct registers *registers;
    uint64_t address;       // the instruction, as the file numbers it
    uint64_t frame_address; // the CFA; 0 if unknown
    Dwarf_Die *function;    // gives the frame base; may be NULL
};

enum location_type { LOCATION_OPTIMIZED_OUT, LOCATION_UNREADABLE, LOCATION_MEMORY, LOCATION_BYTES };

struct location {
    enum location_type type;
    uint64_t address;
    int register_number; // the register that holds the bytes, or REGISTER_NONE
    size_t size;
    uint8_t bytes[LOCATION_BYTES_MAX];
    uint64_t missing; // a bit for each byte that is optimised out
};

struct location location_of_variable(const struct machine *machine, Dwarf_Die *variable);
struct location location_of_number(uint64_t number);
// The caller's registers by the module's .debug_frame, which libunwind does not read on x86-64.
bool debug_frame_step(const struct machine *machine, struct registers *caller);

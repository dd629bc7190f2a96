// Where a value is, and the frame that DWARF's expressions are evaluated in.
#pragma once

#include "core/debuginfo/places.h"
#include "core/debuginfo/space.h"

enum { LOCATION_BYTES_MAX = 64 };

struct machine {
    struct space *space;
    struct target *target;
    const struct image *image;
    struct registers registers;
    uint64_t address;             // the instruction, as the file numbers it
    bool is_at_call;              // the address is the last byte of a call
    uint64_t frame_address;       // the CFA; 0 if unknown
    const struct place *function; // the real one, not an inlined call; may be NULL

    // What lies outside the frame. Any function may be NULL.
    // The caller's frame, and where its call led by the machine code, or 0 if that does not say.
    bool (*caller_find)(const struct machine *machine, struct machine *caller, uint64_t *called);
    // The registers of an inner frame, if this one, which the ABI lets a callee change, is provably unchanged there.
    bool (*kept_register_find)(const struct machine *machine, int number, struct registers *inner);
    // Where the thread has the image's thread-local variables, or 0.
    uint64_t (*thread_block_find)(struct space *space, const struct image *image, uint64_t thread_pointer);
    struct stack *stack;
    size_t position; // in that stack
    uint64_t thread_pointer;
};

enum location_type { LOCATION_OPTIMIZED_OUT, LOCATION_UNREADABLE, LOCATION_MEMORY, LOCATION_BYTES };

struct location {
    enum location_type type;
    uint64_t address;
    int register_number; // the general register that holds the bytes, or REGISTER_NONE
    size_t size;
    uint8_t bytes[LOCATION_BYTES_MAX];
    uint64_t missing; // a bit for each byte that is optimised out
};

#define LOCATION_NONE ((struct location){.type = LOCATION_OPTIMIZED_OUT, .register_number = REGISTER_NONE})

struct location location_at(uint64_t address);
struct location location_of_number(uint64_t number);
struct location location_of_bytes(const void *bytes, size_t size);
// Of the part that starts `offset` bytes in.
struct location location_advance(struct location location, uint64_t offset);
MUST_CHECK bool location_read(struct target *target, const struct location *location, void *buffer, size_t size);

// Which functions have had an object in hand, as far as the machine code shows how its address has travelled.
#pragma once

#include "core/flow/name/chain.h"

struct handler {
    enum object_role role;
    uint64_t code;             // an address in the function
    struct activation *caller; // of the call that has led there, or NULL
    size_t call;
};

struct handlers VECTOR_OF(struct handler);

// The callers that have passed it on, the function that returned it, and those that were given it earlier.
struct handlers object_handlers(struct activation *activation, struct term *pointer, uint64_t address);
// The pointer that a load has read through, and its value. NULL if there is no single one.
struct term *load_base(const struct link *load, uint64_t *value);

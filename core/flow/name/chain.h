// The terms that a bad value went through, from the fault back to where it came from, across frames.
#pragma once

#include "core/flow/slice/term_value.h"

struct link {
    struct activation *activation;
    struct term *term;
    uint64_t value; // a pointer's changes as offsets are taken off it
    unsigned size;
    size_t valid_at; // see struct valuation
};

struct chain {
    struct VECTOR_OF(struct link) links;
    bool is_pointer;
    bool is_cut;  // the last link is not certain to have brought the value
    bool is_over; // the last link is a sum that leaves the memory of a sound pointer
};

// Empty if what is known contradicts the value.
struct chain chain_follow(struct activation *activation, struct term *term, uint64_t value, unsigned size,
                          bool is_pointer);

static inline const struct link *chain_end(const struct chain *chain)
{
    return chain->links.count ? &chain->links.items[chain->links.count - 1] : NULL;
}

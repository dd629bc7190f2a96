// Where ways meet: which values may have come along them, and what the branches on each way say.
#pragma once

#include "core/flow/slice/term_value.h"

// A comparison that is known to have held.
struct guard {
    struct term *left, *right;
    unsigned size;
    enum condition condition;
};

struct guards VECTOR_OF(struct guard);

// Those on every way from `first`, which must dominate it, to `node`. The nearest comes first.
struct guards guards_before(struct activation *activation, size_t node, size_t first);

struct alternative {
    struct term *term;
    struct guards guards;
    size_t valid_at; // see struct valuation
    size_t from;     // the last node on the way
};

struct alternatives VECTOR_OF(struct alternative);

// All those of a join or a selection.
struct alternatives ways_into(struct activation *activation, struct term *join, size_t valid_at);
// Of those, the ways on which its low `size` bytes may have been `value`, by all that is known.
// Ways that bring the same value are one.
struct alternatives alternatives_for(struct activation *activation, struct term *join, size_t valid_at, uint64_t value,
                                     unsigned size);
// The one value that all its ways bring, as where some have read it again from the frame. Else NULL.
struct term *join_sole_source(struct activation *activation, struct term *join);
// Whether the branches before a node allow a word to have the value there.
bool term_may_be(struct activation *activation, struct term *term, size_t node, uint64_t value);

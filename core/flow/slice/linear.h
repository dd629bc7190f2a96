// A term as a constant plus multiples of other terms, so that two ways to one address can be compared.
#pragma once

#include "core/flow/slice/term.h"

enum { ADDENDS_MAX = 6 };

struct addend {
    struct term *term;
    int64_t scale;
};

struct linear {
    int64_t constant;
    struct addend addends[ADDENDS_MAX];
    size_t count;
    bool is_too_long;
};

void linear_add(struct linear *sum, struct term *term, int64_t scale);
struct linear linear_minus(struct linear left, const struct linear *right);
// Whether each addend of `part` is in `whole`, with the same scale.
bool linear_includes(const struct linear *whole, const struct linear *part);
// Takes out of `offset` the whole elements of `size` bytes, and returns how many they are.
struct linear linear_divide(struct linear *offset, uint64_t size);

static inline bool linear_is_zero(const struct linear *linear)
{
    return !linear->constant && !linear->count;
}

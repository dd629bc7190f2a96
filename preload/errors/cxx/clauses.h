// The types that a `try` catches, from its function's table for the C++ runtime.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { CLAUSES_MAX = 48 };

struct clauses {
    size_t count;
    const char *types[CLAUSES_MAX]; // mangled, in order; "" for `...`
};

// Around the call at so many bytes into the function. Those of an enclosing `try` follow.
void clauses_read(const uint8_t *table, uint64_t offset, struct clauses *clauses);

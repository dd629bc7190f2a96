// The pages that a core will hold, as they are chosen.
#pragma once

#include "core/dump/areas.h"

struct range {
    uint64_t start, end;
};

struct ranges VECTOR_OF(struct range);

struct selection {
    struct arena *arena;
    struct target *target;
    struct areas *areas;
    int64_t deadline_ns; // of the whole core
    size_t capacity;     // in pages
    size_t limit;        // for what is being chosen now
    struct addresses pages;
    struct table taken;
    struct ranges unchanged; // which cost no pages; they may overlap
};

// Lets what is taken next have so many eighths of the room that is left.
void selection_allow(struct selection *selection, size_t eighths);
// Or late.
bool selection_is_full(const struct selection *selection);
// Takes its pages from the start, as far as they fit, and leaves out those that may not be dumped.
void selection_take(struct selection *selection, struct range range);

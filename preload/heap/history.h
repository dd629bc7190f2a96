// libfaultline-heap.so: remembers where each block was allocated and first freed.
#pragma once

#include "preload/record/capture.h"
#include "preload/wire/records.h"

#include <stdbool.h>

// Returns `block`.
void *history_allocated(void *block, size_t size, struct call_site site);

struct release {
    struct wire_block *entry;
    uint32_t serial;
    uint64_t stack;
};

// These go around a call that gives `block` back, so that a crash inside it can be tied to the block.
struct release history_release_begin(void *block, struct call_site site);
void history_release_end(struct release release, bool was_freed);

// Gives its memory back, and records nothing more.
void history_end(void);

// libfaultline-heap.so: remembers where each block was allocated and first freed.
#pragma once

#include "preload/record/capture.h"
#include "preload/wire/records.h"

#include <stdbool.h>

// A wire_stack, or 0 if nothing is recorded.
uint64_t history_stack(struct call_site site);
// From 1, or 0 once the numbers have run out.
uint16_t history_thread_number(void);
// Returns `block`.
void *history_allocated(void *block, size_t size, uint64_t stack);

// Has the block's entry brought into the cache while the stack is walked.
void history_prefetch(const void *block);

struct release {
    struct wire_block *entry;
    uint32_t serial;
};

// These go around a call that gives `block` back, so that a crash inside it can be tied to the block.
struct release history_release_begin(void *block);
// `stack` is 0 if it was not freed after all.
void history_release_end(struct release release, uint64_t stack);

// Gives its memory back, and records nothing more.
void history_end(void);

// Immutable records, each kept once and for good. No lock, and no malloc, so the heap hooks can use it.
#pragma once

#include "preload/wire/records.h"

enum { INTERN_BYTES_MAX = 256 << 20 };

// Each returns the address of the kept copy, or 0 once INTERN_BYTES_MAX are used.
uint64_t intern_words(const uint64_t *words, size_t count);
// A wire_link with its text.
uint64_t intern_link(struct wire_link link, const char *text);

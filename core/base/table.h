// A hash table from a number or a string to a pointer, in an arena. A zeroed one is empty.
#pragma once

#include "core/base/arena.h"

#include <stdint.h>

struct table {
    struct table_entry *entries;
    size_t count, capacity;
};

// Where the key's value is kept: NULL until the caller sets it, and valid until the next new key.
void **table_slot(struct arena *arena, struct table *table, uint64_t key);
void **table_text_slot(struct arena *arena, struct table *table, const char *key);
// The value of a number, or NULL. It adds nothing.
void *table_find(const struct table *table, uint64_t key);

// 64-bit FNV-1a. Fingerprints store it, so it must never change.
#define HASH_START 0xcbf29ce484222325
uint64_t hash_text(uint64_t hash, const char *text);

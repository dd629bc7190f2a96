#include "core/base/table.h"

#include <stdbool.h>
#include <string.h>

struct table_entry {
    uint64_t key;
    const char *text; // NULL in an unused entry
    void *value;
};

uint64_t hash_text(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = (hash ^ (uint8_t)*text) * 0x100000001b3;
    return hash;
}

static struct table_entry *entry_find(const struct table *table, uint64_t key, const char *text)
{
    for (size_t index = key * 0x9e3779b97f4a7c15 >> 32;; index++) {
        struct table_entry *entry = &table->entries[index & (table->capacity - 1)];
        if (!entry->text || (entry->key == key && (entry->text == text || strcmp(entry->text, text) == 0)))
            return entry;
    }
}

static void **slot_find(struct arena *arena, struct table *table, uint64_t key, const char *text)
{
    if (table->count * 2 >= table->capacity) {
        struct table larger = {.count = table->count, .capacity = table->capacity ? table->capacity * 2 : 16};
        larger.entries = arena_alloc(arena, larger.capacity * sizeof *larger.entries);
        for (size_t i = 0; i < table->capacity; i++)
            if (table->entries[i].text)
                *entry_find(&larger, table->entries[i].key, table->entries[i].text) = table->entries[i];
        *table = larger;
    }
    struct table_entry *entry = entry_find(table, key, text);
    if (!entry->text) {
        *entry = (struct table_entry){key, *text ? arena_strdup(arena, text) : "", NULL};
        table->count++;
    }
    return &entry->value;
}

void **table_slot(struct arena *arena, struct table *table, uint64_t key)
{
    return slot_find(arena, table, key, "");
}

void **table_text_slot(struct arena *arena, struct table *table, const char *key)
{
    return slot_find(arena, table, hash_text(HASH_START, key), key);
}

void *table_find(const struct table *table, uint64_t key)
{
    return table->count ? entry_find(table, key, "")->value : NULL;
}

#include "preload/record/intern.h"

#include "preload/crash/sys.h"

#include <string.h>

enum { BUCKET_BITS = 17, CHUNK_BYTES = 1 << 20, WORD = sizeof(uint64_t) };

struct entry {
    struct entry *next;
    uint32_t hash, count;
    uint64_t words[];
};

static uint64_t buckets_address, chunks[INTERN_BYTES_MAX / CHUNK_BYTES], bytes_used;

static struct entry *entry_allocate(size_t size)
{
    for (;;) {
        uint64_t start = __atomic_fetch_add(&bytes_used, size, __ATOMIC_RELAXED);
        if (start + size > INTERN_BYTES_MAX)
            return NULL;
        if (start % CHUNK_BYTES + size > CHUNK_BYTES)
            continue;
        char *chunk = sys_map_once(&chunks[start / CHUNK_BYTES], CHUNK_BYTES);
        return chunk ? (struct entry *)(chunk + start % CHUNK_BYTES) : NULL;
    }
}

static bool entry_is(const struct entry *entry, uint32_t hash, const uint64_t *words, size_t count)
{
    if (entry->hash != hash || entry->count != count)
        return false;
    uint64_t difference = 0;
    for (size_t i = 0; i < count; i++)
        difference |= entry->words[i] ^ words[i];
    return !difference;
}

uint64_t intern_words(const uint64_t *words, size_t count)
{
    struct entry **buckets =
        buckets_address ? (void *)buckets_address : sys_map_once(&buckets_address, WORD << BUCKET_BITS);
    if (!buckets)
        return 0;
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = (hash << 7 | hash >> 57) + words[i];
    hash = (hash ^ hash >> 31) * 0x9e3779b97f4a7c15;
    struct entry **bucket = &buckets[hash >> (64 - BUCKET_BITS)], *head = __atomic_load_n(bucket, __ATOMIC_ACQUIRE);
    for (const struct entry *entry = head; entry; entry = entry->next)
        if (entry_is(entry, (uint32_t)hash, words, count))
            return (uint64_t)entry->words;

    // Two threads may both add the same record, which costs only its room.
    struct entry *entry = entry_allocate(sizeof *entry + count * WORD);
    if (!entry)
        return 0;
    *entry = (struct entry){head, (uint32_t)hash, (uint32_t)count};
    memcpy(entry->words, words, count * WORD);
    while (!__atomic_compare_exchange_n(bucket, &entry->next, entry, true, __ATOMIC_RELEASE, __ATOMIC_ACQUIRE))
        continue;
    return (uint64_t)entry->words;
}

uint64_t intern_link(struct wire_link link, const char *text)
{
    enum { HEAD_WORDS = sizeof link / WORD };
    uint64_t words[HEAD_WORDS + WIRE_NAME_MAX / WORD];
    size_t length = text ? strnlen(text, WIRE_NAME_MAX - 1) : 0, count = HEAD_WORDS + length / WORD + 1;
    memcpy(words, &link, sizeof link);
    words[count - 1] = 0;
    if (length)
        memcpy(words + HEAD_WORDS, text, length);
    return intern_words(words, count);
}

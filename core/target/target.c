#include "core/target/target.h"

#include "core/base/buffer.h"
#include "core/base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_PAGES = 256, READ_AHEAD_PAGES = 16, READ_PAGES_MAX = 8192 };

struct page_cache {
    uint64_t pages[CACHE_PAGES]; // the page's number plus one; 0 if the slot is empty
    uint64_t next_in_sequence;
    size_t run;
    uint8_t bytes[CACHE_PAGES][PAGE_BYTES];
};

struct target *target_create(struct arena *arena, const struct target_backend *backend, void *state)
{
    struct target target = {
        .arena = arena, .backend = backend, .state = state, .cache = ARENA_NEW(arena, struct page_cache)};
    return arena_copy(arena, &target, sizeof target);
}

static const uint8_t *page_fetch(struct target *target, uint64_t page)
{
    struct page_cache *cache = target->cache;
    size_t slot = page % CACHE_PAGES;
    if (cache->pages[slot] == page + 1)
        return cache->bytes[slot];
    // A deep stack or a long list is read in order, so the reads grow while the misses run on.
    size_t count = cache->run < READ_AHEAD_PAGES ? cache->run * 2 : cache->run;
    if (page != cache->next_in_sequence || !count || slot + count > CACHE_PAGES)
        count = 1;
    const struct mapping *mapping = count > 1 ? target_mapping(target, page * PAGE_BYTES) : NULL;
    if (mapping && count > mapping->end / PAGE_BYTES - page && mapping->end / PAGE_BYTES > page)
        count = mapping->end / PAGE_BYTES - page;
    memset(&cache->pages[slot], 0, count * sizeof *cache->pages);
    if (count > 1 && !target->backend->read(target, page * PAGE_BYTES, cache->bytes[slot], count * PAGE_BYTES))
        count = 1;
    if (count == 1 && !target->backend->read(target, page * PAGE_BYTES, cache->bytes[slot], PAGE_BYTES))
        return NULL;
    for (size_t i = 0; i < count; i++)
        cache->pages[slot + i] = page + i + 1;
    for (size_t i = 0; i < count && target->read_pages.count < READ_PAGES_MAX; i++)
        VECTOR_PUSH(target->arena, &target->read_pages, (page + i) * PAGE_BYTES);
    cache->next_in_sequence = page + count;
    cache->run = count;
    return cache->bytes[slot];
}

bool target_read(struct target *target, uint64_t address, void *buffer, size_t size)
{
    address = address_untagged(address);
    if (address < PAGE_BYTES || address + size < address)
        return false;
    // A deep stack is a million such reads.
    size_t slot = address / PAGE_BYTES % CACHE_PAGES;
    if (size == WORD_SIZE && address % WORD_SIZE == 0 && target->cache->pages[slot] == address / PAGE_BYTES + 1)
        return memcpy(buffer, target->cache->bytes[slot] + address % PAGE_BYTES, WORD_SIZE);
    for (uint8_t *to = buffer; size;) {
        const uint8_t *page = page_fetch(target, address / PAGE_BYTES);
        if (!page)
            return false;
        size_t start = address % PAGE_BYTES, part = size < PAGE_BYTES - start ? size : PAGE_BYTES - start;
        to = mempcpy(to, page + start, part);
        address += part;
        size -= part;
    }
    return true;
}

uint64_t target_word(struct target *target, uint64_t address)
{
    uint64_t word;
    return target_read(target, address, &word, sizeof word) ? word : 0;
}

char *target_string(struct target *target, struct arena *arena, uint64_t address, size_t limit)
{
    struct buffer text = buffer_in(arena);
    while (text.length < limit) {
        uint64_t at = address_untagged(address) + text.length;
        const char *page = at < PAGE_BYTES ? NULL : (const char *)page_fetch(target, at / PAGE_BYTES);
        if (!page)
            return text.length ? text.text : NULL;
        size_t room = PAGE_BYTES - at % PAGE_BYTES;
        room = room < limit - text.length ? room : limit - text.length;
        size_t length = strnlen(page + at % PAGE_BYTES, room);
        buffer_add_bytes(&text, page + at % PAGE_BYTES, length);
        if (length < room)
            break;
    }
    return text.text;
}

const uint8_t *target_vector_registers(struct target *target, uint64_t address)
{
    uint8_t vectors[VECTOR_REGISTER_COUNT * VECTOR_REGISTER_SIZE];
    if (!address || !target_read(target, address + FLOAT_STATE_VECTORS, vectors, sizeof vectors))
        return NULL;
    return arena_copy(target->arena, vectors, sizeof vectors);
}

static bool is_system_call_at(struct target *target, uint64_t address)
{
    uint8_t code[SYSTEM_CALL_SIZE];
    struct instruction instruction;
    return target_read(target, address, code, sizeof code) &&
           architecture.instruction_decode(code, sizeof code, address, &instruction) &&
           instruction.operation == OPERATION_SYSTEM_CALL;
}

void target_settle_rewound_calls(struct target *target)
{
    FOR_EACH (thread, &target->threads) {
        const uint64_t *values = thread->registers.values;
        bool has_failed = (int64_t)values[REGISTER_RESULT] == -EINTR;
        bool was_stopped = register_is_known(&thread->registers, REGISTER_RESULT);
        if (STOPS_REWIND_SYSTEM_CALLS && was_stopped &&
            !is_system_call_at(target, values[REGISTER_PC] - (has_failed ? SYSTEM_CALL_SIZE : 0)))
            thread->system_call = -1;
    }
}

void target_forget_memory(struct target *target)
{
    memset(target->cache->pages, 0, sizeof target->cache->pages);
    target->read_pages.count = 0;
}

static int mapping_holds(const void *address, const void *item)
{
    const struct mapping *mapping = item;
    return *(const uint64_t *)address < mapping->start ? -1 : *(const uint64_t *)address >= mapping->end;
}

const struct mapping *target_mapping(const struct target *target, uint64_t address)
{
    const struct mappings *mappings = &target->mappings;
    address = address_untagged(address);
    return mappings->count ? bsearch(&address, mappings->items, mappings->count, sizeof *mappings->items, mapping_holds)
                           : NULL;
}

bool path_strip_deleted(char *path)
{
    static const char mark[] = " (deleted)";
    if (!text_ends(path, mark))
        return false;
    path[strlen(path) - strlen(mark)] = '\0';
    return true;
}

// "start-end rwxp offset device inode   path"
bool mapping_parse(struct arena *arena, char *line, struct mapping *mapping)
{
    mapping->start = strtoull(line, &line, 16);
    if (*line != '-')
        return false;
    mapping->end = strtoull(line + 1, &line, 16);
    if (strnlen(line, 6) < 6)
        return false;
    mapping->readable = line[1] == 'r';
    mapping->writable = line[2] == 'w';
    mapping->executable = line[3] == 'x';
    mapping->shared = line[4] == 's';
    mapping->offset = strtoull(line + 5, &line, 16);
    line += strspn(line, " ");
    mapping->inode = strtoull(strchrnul(line, ' '), &line, 10);
    line += strspn(line, " ");
    mapping->deleted = path_strip_deleted(line);
    mapping->path = *line ? text_replace(arena, line, "\\012", "\n") : NULL;
    return true;
}

void target_set_mappings(struct target *target, char *maps)
{
    target->mappings.count = 0;
    for (char *line; (line = strsep(&maps, "\n"));) {
        struct mapping mapping;
        if (mapping_parse(target->arena, line, &mapping))
            VECTOR_PUSH(target->arena, &target->mappings, mapping);
    }
}

struct strings target_strings(struct target *target, const char *bytes, size_t size)
{
    struct strings strings = {0};
    for (size_t at = 0; at < size; at += strnlen(bytes + at, size - at) + 1)
        VECTOR_PUSH(target->arena, &strings, arena_strndup(target->arena, bytes + at, size - at));
    return strings;
}

bool target_has_code_at(const struct target *target, uint64_t address)
{
    const struct mapping *mapping = target_mapping(target, address);
    return mapping && mapping->executable;
}

struct mapping *target_split_mapping(struct target *target, const struct mapping *mapping, uint64_t address)
{
    size_t index = (size_t)(mapping - target->mappings.items);
    VECTOR_PUSH(target->arena, &target->mappings, {0});
    struct mapping *head = &target->mappings.items[index], *tail = head + 1;
    memmove(tail, head, (target->mappings.count - index - 1) * sizeof *head);
    tail->offset += address - head->start;
    head->end = tail->start = address;
    return tail;
}

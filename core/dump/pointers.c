#include "core/dump/pointers.h"

enum { OBJECTS_MAX = 1 << 18, UNKNOWN_SIZE = 512, SEARCHED_BYTES = 4096, FIRST_BYTES = 64 << 10 };
// Of glibc's blocks.
enum { HEADER_BYTES = 16, BLOCK_ALIGNMENT = 16, SMALLEST_BLOCK = 32, SIZE_FLAGS = 7 };

void walk_add_pointer(struct pointer_walk *walk, struct selection *selection, uint64_t pointer)
{
    uint64_t address = address_untagged(pointer) & -(uint64_t)WORD_SIZE;
    const struct area *area = address < PAGE_BYTES ? NULL : area_at(selection->areas, address);
    if (!area || area->is_excluded || !area->changed_bytes || !area->mapping.readable ||
        walk->queue.count == OBJECTS_MAX)
        return;
    void **slot = table_slot(selection->arena, &walk->seen, address);
    if (!*slot)
        VECTOR_PUSH(selection->arena, &walk->queue, address);
    *slot = walk;
}

void walk_add_words(struct pointer_walk *walk, struct selection *selection, struct range range)
{
    for (uint64_t at = range.start & -(uint64_t)WORD_SIZE, end; at < range.end; at = end) {
        uint64_t words[PAGE_BYTES / WORD_SIZE], page = at & -(uint64_t)PAGE_BYTES;
        end = page + PAGE_BYTES < range.end ? page + PAGE_BYTES : range.end;
        bool is_taken = table_find(&selection->taken, page / PAGE_BYTES);
        size_t count = is_taken && target_read(selection->target, at, words, end - at) ? (end - at) / WORD_SIZE : 0;
        for (size_t i = 0; i < count; i++)
            walk_add_pointer(walk, selection, words[i]);
    }
}

// The word before it may be a block's size. A wrong guess only changes what is taken first.
static uint64_t object_end(struct selection *selection, uint64_t address)
{
    const struct mapping *mapping = &area_at(selection->areas, address)->mapping;
    uint64_t room = mapping->end - address;
    bool may_be_block = address % BLOCK_ALIGNMENT == 0 && address - mapping->start >= HEADER_BYTES;
    uint64_t size = may_be_block ? target_word(selection->target, address - WORD_SIZE) & ~(uint64_t)SIZE_FLAGS : 0;
    bool is_block = size >= SMALLEST_BLOCK && size % BLOCK_ALIGNMENT == 0 && size - HEADER_BYTES <= room;
    size = is_block ? size - WORD_SIZE : UNKNOWN_SIZE;
    return address + (size < room ? size : room);
}

static struct range range_start(struct range range, uint64_t size)
{
    return (struct range){range.start, range.end - range.start < size ? range.end : range.start + size};
}

void walk_follow(struct pointer_walk *walk, struct selection *selection)
{
    while (walk->next < walk->queue.count && !selection_is_full(selection)) {
        uint64_t address = walk->queue.items[walk->next++];
        struct range object = {address, object_end(selection, address)};
        // Another allocator's array has no size to be seen, and what follows is likely to be more of it.
        uint64_t least_end = address + PAGE_BYTES / 2, end = range_start(object, FIRST_BYTES).end;
        selection_take(selection, (struct range){address - HEADER_BYTES, end > least_end ? end : least_end});
        if (end < object.end)
            VECTOR_PUSH(selection->arena, &walk->large_objects, object);
        walk_add_words(walk, selection, range_start(object, SEARCHED_BYTES));
    }
}

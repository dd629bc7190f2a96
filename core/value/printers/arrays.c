// Containers whose elements lie side by side, in one block or several, and their iterators.
#include "core/value/printers/reading.h"

// A vector<bool> packs its elements into words.
static void bits_add(struct reading *reading, const struct type *boolean, uint64_t first, uint64_t count)
{
    enum { WORD_BITS = 8 * WORD_SIZE };
    if (count)
        reading_link(reading, first + (count - 1) / WORD_BITS * WORD_SIZE);
    reading->contents->count = count;
    for (uint64_t i = 0; i < count && i < reading->limit; i++) {
        struct value bit = value_at(boolean, first + i / 8);
        bit.bit_offset = (unsigned)(i % 8);
        bit.bit_size = 1;
        reading_add(reading, bit);
    }
}

static void bit_vector_read(struct reading *reading, const struct type *boolean)
{
    uint64_t first = reading_word(reading, VECTOR_FIRST);
    if (reading->is_llvm) {
        bits_add(reading, boolean, first, reading_word(reading, "__size_"));
        return;
    }
    uint64_t finish = reading_member(reading, "_M_finish").offset, last_word = reading_word_at(reading, finish);
    uint32_t last_bits = (uint32_t)reading_word_at(reading, finish + WORD_SIZE);
    if (reading_expect(reading, first <= last_word && last_word <= reading_word(reading, "_M_end_of_storage") &&
                                    last_bits < 8 * WORD_SIZE))
        bits_add(reading, boolean, first, (last_word - first) * 8 + last_bits);
}

// Optimised code may have dropped the capacity, which is needed only as a check.
static uint64_t vector_capacity_end(struct reading *reading)
{
    struct location location = location_advance(reading->value->location,
                                                reading_member(reading, "_M_end_of_storage __end_cap_ __cap_").offset);
    uint64_t end;
    return location_read(reading->target, &location, &end, sizeof end) ? end : UINT64_MAX;
}

static void vector_read(struct reading *reading)
{
    const struct type *element = reading_element_type(reading, 0);
    if (type_sort(element) == TYPE_BOOLEAN) {
        bit_vector_read(reading, element);
        return;
    }
    // An allocator may have a pointer class of its own.
    if (type_sort(reading_member(reading, VECTOR_FIRST).type) != TYPE_POINTER)
        reading_judge(reading, CONTENTS_UNKNOWN_LAYOUT);
    uint64_t first = reading_word(reading, VECTOR_FIRST), end = reading_word(reading, VECTOR_END);
    if (reading_expect(reading, first <= end && end <= vector_capacity_end(reading)) &&
        reading_expect(reading, (end - first) % layout_size(element) == 0))
        reading_add_array(reading, element, first, (end - first) / layout_size(element));
}

static void array_read(struct reading *reading)
{
    const struct type *element = reading_element_type(reading, 0);
    uint64_t size = layout_size(element), count = type_argument(reading->value->type, 1).number;
    // An empty one still has a size of its own.
    if (count ? count * size != value_size(reading->value) : value_size(reading->value) > size)
        reading_judge(reading, CONTENTS_UNKNOWN_LAYOUT);
    reading->contents->count = count;
    for (uint64_t i = 0; i < count && i < reading->limit; i++)
        reading_add(reading, value_part(reading->target, reading->value, element, i * size));
}

static void span_read(struct reading *reading)
{
    const struct type *element = reading_element_type(reading, 0);
    bool holds_count = value_size(reading->value) == 2 * WORD_SIZE;
    uint64_t count = holds_count ? reading_word(reading, "_M_extent __size __size_ _M_len")
                                 : type_argument(reading->value->type, 1).number;
    reading_add_array(reading, element, reading_word(reading, SPAN_FIRST), count);
}

// A deque is a table of blocks.
struct blocks {
    uint64_t table;        // the entry for the first block in use
    uint64_t block_length; // in elements
    uint64_t skipped;      // elements in front of the first
    uint64_t count;
};

// Its two ends are iterators: an element, the bounds of that element's block, and the block's entry in the table.
static struct blocks gnu_blocks(struct reading *reading, uint64_t size)
{
    enum { ELEMENT, BLOCK_START, BLOCK_END, ENTRY, WORDS };
    uint64_t start[WORDS], finish[WORDS];
    uint64_t start_offset = reading_member(reading, "_M_start").offset,
             finish_offset = reading_member(reading, "_M_finish").offset;
    for (uint64_t i = 0; i < WORDS; i++) {
        start[i] = reading_word_at(reading, start_offset + i * WORD_SIZE);
        finish[i] = reading_word_at(reading, finish_offset + i * WORD_SIZE);
    }
    struct blocks blocks = {start[ENTRY], (start[BLOCK_END] - start[BLOCK_START]) / size,
                            (start[ELEMENT] - start[BLOCK_START]) / size, 0};
    uint64_t in_last = (finish[ELEMENT] - finish[BLOCK_START]) / size;
    uint64_t before_end = (finish[ENTRY] - start[ENTRY]) / WORD_SIZE * blocks.block_length + in_last;
    reading_expect(reading, start[ENTRY] <= finish[ENTRY] && blocks.skipped < blocks.block_length &&
                                in_last < blocks.block_length && blocks.skipped <= before_end &&
                                reading_link(reading, start[ENTRY]) == start[BLOCK_START] &&
                                reading_link(reading, finish[ENTRY]) == finish[BLOCK_START]);
    blocks.count = before_end - blocks.skipped;
    reading->contents->address = finish[ELEMENT];
    return blocks;
}

static struct blocks llvm_blocks(struct reading *reading, uint64_t size)
{
    enum { BLOCK_BYTES = 4096, BLOCK_LENGTH_MIN = 16 };
    uint64_t map = reading_member(reading, "__map_").offset;
    uint64_t table = reading_word_at(reading, map + WORD_SIZE),
             table_end = reading_word_at(reading, map + 2 * WORD_SIZE);
    struct blocks blocks = {table, size < BLOCK_BYTES / BLOCK_LENGTH_MIN ? BLOCK_BYTES / size : BLOCK_LENGTH_MIN,
                            reading_word(reading, "__start_"), reading_word(reading, "__size_")};
    uint64_t room = (table_end - table) / WORD_SIZE * blocks.block_length, end = blocks.skipped + blocks.count;
    if (reading_expect(reading, table <= table_end && blocks.count <= room && end <= room) && end < room)
        reading->contents->address =
            reading_link(reading, table + end / blocks.block_length * WORD_SIZE) + end % blocks.block_length * size;
    return blocks;
}

static void deque_read(struct reading *reading)
{
    const struct type *element = reading_element_type(reading, 0);
    if (!reading_is_sound(reading))
        return;
    uint64_t size = layout_size(element);
    struct blocks blocks = reading->is_llvm ? llvm_blocks(reading, size) : gnu_blocks(reading, size);
    reading->contents->count = blocks.count;
    for (uint64_t i = 0; i < blocks.count && i < reading->limit && reading_is_sound(reading); i++) {
        uint64_t index = blocks.skipped + i,
                 block = reading_link(reading, blocks.table + index / blocks.block_length * WORD_SIZE);
        reading_add(reading, value_at(element, block + index % blocks.block_length * size));
    }
}

static void adaptor_read(struct reading *reading)
{
    struct member container = reading_member(reading, "c");
    reading_add(reading, value_member(reading->target, reading->value, &container));
}

static void iterator_read(struct reading *reading)
{
    struct member pointer = reading_member(reading, ITERATOR_POINTER);
    if (type_sort(pointer.type) != TYPE_POINTER)
        reading_judge(reading, CONTENTS_UNKNOWN_LAYOUT);
    reading->contents->address = reading_word_at(reading, pointer.offset);
    if (reading->contents->address)
        reading_add(reading, value_at(type_target(pointer.type), reading->contents->address));
}

const struct printer array_printers[] = {
    {"std::vector", NULL, SHAPE_SEQUENCE, vector_read},
    {"std::array", NULL, SHAPE_SEQUENCE, array_read},
    {"std::span std::initializer_list", NULL, SHAPE_SEQUENCE, span_read},
    {"std::deque", NULL, SHAPE_SEQUENCE, deque_read},
    {"std::stack std::queue std::priority_queue", NULL, SHAPE_WRAPPER, adaptor_read},
    {ARRAY_ITERATORS, "iterator", SHAPE_ITERATOR, iterator_read},
    {0},
};

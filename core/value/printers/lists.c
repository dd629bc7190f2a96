// Containers whose nodes form a chain: lists and hash tables, and their iterators.
#include "core/value/printers/reading.h"

enum { RING_WALK_MAX = 4096 };

// A list is a ring through its own head, which has the count where a node has its element.
static uint64_t ring_next(struct reading *reading, uint64_t node)
{
    uint64_t next_offset = reading->is_llvm ? WORD_SIZE : 0, previous_offset = WORD_SIZE - next_offset;
    uint64_t next = reading_link(reading, node + next_offset);
    reading_expect(reading, reading_link(reading, next + previous_offset) == node);
    return next;
}

static void list_read(struct reading *reading)
{
    struct entry_layout layout = reading_entry_layout(reading, LIST_NODE_HEADER);
    struct member head = reading_member(reading, "_M_node __end_");
    if (reading->value->location.type != LOCATION_MEMORY)
        reading_judge(reading, CONTENTS_UNAVAILABLE);
    uint64_t end = reading->value->location.address + head.offset, count = 0, node = ring_next(reading, end);
    for (; node != end && count < CHECKED_NODES_MAX && reading_is_sound(reading); count++) {
        reading_add_entry(reading, &layout, node);
        node = ring_next(reading, node);
    }
    // Before the C++11 ABI there was no count.
    if (value_size(reading->value) <= head.offset + LIST_NODE_HEADER) {
        reading->contents->count = count;
        reading->contents->has_more = node != end;
        return;
    }
    reading->contents->count = reading_word_at(reading, head.offset + LIST_NODE_HEADER);
    reading_expect(reading, node == end ? count == reading->contents->count : count < reading->contents->count);
}

// Returns how many nodes there are, or one more than are checked.
static uint64_t chain_read(struct reading *reading, const struct entry_layout *layout, uint64_t node)
{
    uint64_t seen[CHECKED_NODES_MAX], count = 0;
    for (; node && count < CHECKED_NODES_MAX && reading_is_sound(reading); count++) {
        for (uint64_t i = 0; i < count; i++)
            reading_expect(reading, seen[i] != node);
        seen[count] = node;
        uint64_t next = reading_link(reading, node);
        reading_add_entry(reading, layout, node);
        node = next;
    }
    return node ? CHECKED_NODES_MAX + 1 : count;
}

static void forward_list_read(struct reading *reading)
{
    struct entry_layout layout = reading_entry_layout(reading, FORWARD_NODE_HEADER);
    uint64_t count = chain_read(reading, &layout, reading_word(reading, "_M_head __before_begin_"));
    reading->contents->has_more = count > CHECKED_NODES_MAX;
    reading->contents->count = count - reading->contents->has_more;
}

// libc++ keeps the hash between the link and the element.
static uint64_t hash_node_header(const struct reading *reading)
{
    return reading->is_llvm ? FORWARD_NODE_HEADER + WORD_SIZE : FORWARD_NODE_HEADER;
}

static void hash_table_read(struct reading *reading)
{
    struct entry_layout layout = reading_entry_layout(reading, hash_node_header(reading));
    uint64_t claimed = reading_word(reading, "_M_element_count __p2_ __size_");
    uint64_t count = chain_read(reading, &layout, reading_word(reading, "_M_before_begin __p1_ __first_node_"));
    reading->contents->count = claimed;
    reading_expect(reading, count > CHECKED_NODES_MAX ? count <= claimed : count == claimed);
}

// The head is the node that has the number of the others. An element may happen to be that number too.
static void list_iterator_read(struct reading *reading)
{
    const struct type *element = reading_element_type(reading, 0);
    uint64_t offset = reading_node_offset(reading, element, LIST_NODE_HEADER), start = reading_word_at(reading, 0);
    reading->contents->address = start;
    if (!start)
        return;
    uint64_t own_word = target_word(reading->target, start + LIST_NODE_HEADER), others = 0, rivals = 0,
             node = ring_next(reading, start);
    for (; node != start && others <= own_word && others < RING_WALK_MAX && reading_is_sound(reading); others++) {
        rivals += target_word(reading->target, node + LIST_NODE_HEADER) == own_word;
        node = ring_next(reading, node);
    }
    bool may_be_head = node == start ? others == own_word : others <= own_word && own_word <= UINT32_MAX;
    if (!may_be_head)
        reading_add(reading, value_at(element, start + offset));
    reading->contents->is_spent = may_be_head && node == start && !rivals;
}

static void chain_iterator_add(struct reading *reading, const struct type *element, uint64_t header_size)
{
    uint64_t offset = reading_node_offset(reading, element, header_size);
    reading->contents->address = reading_word_at(reading, 0);
    reading->contents->is_spent = !reading->contents->address;
    if (reading->contents->address)
        reading_add(reading, value_at(element, reading->contents->address + offset));
}

// libc++'s iterators are templates of a pointer to the node, and libstdc++'s of the element.
static const struct type *chain_element_type(struct reading *reading)
{
    const struct type *argument = type_argument(reading->value->type, 0).type;
    return reading->is_llvm ? reading_node_element(reading, type_argument(type_target(argument), 0).type) : argument;
}

static void forward_iterator_read(struct reading *reading)
{
    chain_iterator_add(reading, chain_element_type(reading), FORWARD_NODE_HEADER);
}

static void hash_iterator_read(struct reading *reading)
{
    chain_iterator_add(reading, chain_element_type(reading), hash_node_header(reading));
}

const struct printer list_printers[] = {
    {"std::list", NULL, SHAPE_SEQUENCE, list_read},
    {"std::forward_list", NULL, SHAPE_SEQUENCE, forward_list_read},
    {"std::unordered_set std::unordered_multiset", NULL, SHAPE_SEQUENCE, hash_table_read},
    {"std::unordered_map std::unordered_multimap", NULL, SHAPE_MAPPING, hash_table_read},
    {LIST_ITERATORS, "iterator", SHAPE_ITERATOR, list_iterator_read},
    {GNU_FORWARD_ITERATORS " std::__forward_list_iterator std::__forward_list_const_iterator", "iterator",
     SHAPE_ITERATOR, forward_iterator_read},
    {GNU_HASH_ITERATORS " std::__hash_iterator std::__hash_const_iterator", "iterator", SHAPE_ITERATOR,
     hash_iterator_read},
    {0},
};

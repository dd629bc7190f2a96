// Where an element lies in the node of a list, a tree or a hash table.
#include "core/value/printers/reading.h"

#define PAIRS "std::pair std::__value_type std::__hash_value_type"

enum { ARGUMENTS_MAX = 5, SEARCH_DEPTH_MAX = 8, SEARCHED_TYPES_MAX = 2000 };

static uint64_t aligned_offset(struct reading *reading, const struct type *element, uint64_t header_size)
{
    uint64_t alignment = layout_alignment(element);
    if (!alignment)
        reading_judge(reading, CONTENTS_UNKNOWN_LAYOUT);
    return layout_align(header_size, alignment);
}

// The allocator's argument. gcc gives it only on the allocator's base class.
static const struct type *described_pair(const struct type *container)
{
    for (size_t i = 2; i < ARGUMENTS_MAX; i++) {
        const struct type *allocator = type_argument(container, i).type, *pair = type_argument(allocator, 0).type;
        if (!pair && type_members(allocator)->count)
            pair = type_argument(type_members(allocator)->items[0].type, 0).type;
        if (type_is_standard(allocator, "std::allocator") && type_is_standard(pair, "std::pair"))
            return pair;
    }
    return NULL;
}

struct node_search {
    const struct type *key, *mapped; // which may be containers with nodes of their own
    int budget;
};

// A container names its node in an allocator's argument, and an iterator in a pointer.
static const struct type *node_type_find(struct node_search *search, const struct type *type, int depth)
{
    type = type_complete(type_sort(type) == TYPE_POINTER ? type_target(type) : type);
    if (--search->budget < 0 || depth > SEARCH_DEPTH_MAX || type_library(type) == LIBRARY_NONE || type == search->key ||
        type == search->mapped || type_is_standard(type, PAIRS " std::__tree_end_node std::__tree_node_base"))
        return NULL;
    if (type_is_standard(type, "std::__tree_node std::__hash_node std::__list_node std::__forward_list_node "
                               "std::_Rb_tree_node std::__detail::_Hash_node std::_List_node std::_Fwd_list_node"))
        return type;
    const struct type *found = NULL;
    const struct members *members = type_members(type);
    for (size_t i = 0; !found && i < ARGUMENTS_MAX; i++)
        found = node_type_find(search, type_argument(type, i).type, depth + 1);
    for (size_t i = 0; !found && i < members->count; i++)
        found = node_type_find(search, members->items[i].type, depth + 1);
    return found;
}

static bool is_users_struct(const struct type *type)
{
    return type_sort(type) == TYPE_STRUCT && type_library(type) == LIBRARY_NONE;
}

static bool may_be_packed(const struct type *type)
{
    if (type_is_standard(type, PAIRS))
        return is_users_struct(type_argument(type, 0).type) || is_users_struct(type_argument(type, 1).type);
    return is_users_struct(type);
}

// A packed struct can look like any other. Where that would move it, only the node's own description can be trusted.
static uint64_t entry_offset(struct reading *reading, const struct type *key, const struct type *mapped,
                             uint64_t header_size)
{
    uint64_t offset = aligned_offset(reading, key, header_size);
    if (mapped) // the pair is aligned for both
        offset = aligned_offset(reading, mapped, offset);
    bool is_stated = type_stated_alignment(key) || type_stated_alignment(mapped);
    bool is_in_place = offset == header_size && header_size % WORD_SIZE == 0;
    if (is_in_place || is_stated || !(may_be_packed(key) || may_be_packed(mapped)))
        return offset;
    struct node_search search = {key, mapped, SEARCHED_TYPES_MAX};
    struct member element = {0};
    if (!layout_member(node_type_find(&search, reading->value->type, 0), "__value_ _M_storage", &element))
        reading_judge(reading, CONTENTS_UNKNOWN_LAYOUT);
    return element.offset;
}

// From libc++ 21 a map's argument is only a tag, and the node holds a plain pair.
const struct type *reading_node_element(struct reading *reading, const struct type *argument)
{
    struct member element = {.type = type_complete(argument)};
    if (type_is_declaration(element.type) && type_is_standard(argument, PAIRS))
        layout_member(node_type_find(&(struct node_search){.budget = SEARCHED_TYPES_MAX}, reading->value->type, 0),
                      "__value_", &element);
    if (!layout_size(element.type))
        reading_judge(reading, CONTENTS_UNKNOWN_LAYOUT);
    return type_complete(element.type);
}

uint64_t reading_node_offset(struct reading *reading, const struct type *element, uint64_t header_size)
{
    return entry_offset(reading, element, NULL, header_size);
}

struct entry_layout reading_entry_layout(struct reading *reading, uint64_t header_size)
{
    struct entry_layout layout = {.key = reading_element_type(reading, 0)};
    if (reading->contents->shape == SHAPE_MAPPING)
        layout.mapped = reading_element_type(reading, 1);
    layout.key_offset = entry_offset(reading, layout.key, layout.mapped, header_size);
    if (!layout.mapped)
        return layout;
    struct member second;
    if (!layout_member(described_pair(reading->value->type), "second", &second))
        second.offset = aligned_offset(reading, layout.mapped, layout_size(layout.key));
    layout.mapped_offset = layout.key_offset + second.offset;
    return layout;
}

void reading_add_entry(struct reading *reading, const struct entry_layout *layout, uint64_t node)
{
    reading_add(reading, value_at(layout->key, node + layout->key_offset));
    if (layout->mapped)
        reading_add(reading, value_at(layout->mapped, node + layout->mapped_offset));
}

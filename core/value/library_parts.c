#include "core/value/library_parts.h"

#include "core/value/layout.h"
#include "core/value/library_names.h"
#include "core/value/printer.h"

static void member_add(struct arena *arena, const struct type *type, const char *names, enum part_role role,
                       struct library_parts *parts)
{
    struct member member;
    if (layout_inner_member(type, names, &member) && (role == PART_VALUE || type_sort(member.type) == TYPE_POINTER))
        VECTOR_PUSH(arena, parts, {role, member.offset, member.type, 0});
}

// 0 for any other class.
static uint64_t node_header(const struct type *iterator)
{
    if (type_is_standard(iterator, TREE_ITERATORS))
        return type_library(iterator) == LIBRARY_GNU ? GNU_TREE_NODE_HEADER : LLVM_TREE_NODE_HEADER;
    if (type_is_standard(iterator, LIST_ITERATORS))
        return LIST_NODE_HEADER;
    return type_is_standard(iterator, GNU_HASH_ITERATORS " " GNU_FORWARD_ITERATORS) ? FORWARD_NODE_HEADER : 0;
}

static void node_iterator_add(struct arena *arena, const struct type *type, struct library_parts *parts)
{
    const struct type *element = type_argument(type, 0).type;
    uint64_t alignment = layout_alignment(element);
    // libc++ packs a small element beside a tree node's colour.
    if (alignment && (type_library(type) == LIBRARY_GNU || alignment >= WORD_SIZE))
        VECTOR_PUSH(arena, parts,
                    {PART_POINTER, 0, type_pointer_to(element), layout_align(node_header(type), alignment)});
}

// In libstdc++, the last element is found through the table of blocks when the last block is empty. The table's
// entries are no elements, so it is typed as a mere word.
static void deque_end_add(struct arena *arena, const struct type *type, struct library_parts *parts)
{
    struct member end, block;
    if (layout_inner_member(type, "_M_finish", &end) && layout_member(end.type, "_M_node", &block))
        VECTOR_PUSH(arena, parts,
                    {PART_END, end.offset + block.offset, type_character_beside(block.type, WORD_SIZE), 0});
}

struct library_parts library_parts(struct arena *arena, struct target *target, const struct type *type)
{
    struct library_parts parts = {0};
    const struct type *argument = type_argument(type, 0).type;
    if (type_is_standard(type, "std::unique_ptr std::shared_ptr")) {
        struct value pointer = value_unwrap_pointer(target, &(struct value){.location = location_at(0), .type = type});
        if (pointer.location.type == LOCATION_MEMORY)
            VECTOR_PUSH(arena, &parts, {PART_POINTER, pointer.location.address, pointer.type, 0});
    } else if (type_is_standard(type, "std::atomic") && type_sort(argument) != TYPE_STRUCT) {
        VECTOR_PUSH(arena, &parts, {PART_POINTER, 0, argument, 0});
    } else if (type_is_standard(type, ARRAY_ITERATORS)) {
        member_add(arena, type, ITERATOR_POINTER, PART_POINTER, &parts);
    } else if (node_header(type)) {
        node_iterator_add(arena, type, &parts);
    } else if (type_is_standard(type, "std::optional")) {
        member_add(arena, type, OPTIONAL_VALUE, PART_VALUE, &parts);
    } else if (type_is_standard(type, "std::array") && argument) {
        VECTOR_PUSH(arena, &parts, {PART_ELEMENTS, 0, argument, 0});
    } else if (type_is_standard(type, "std::vector") && type_sort(argument) != TYPE_BOOLEAN) {
        member_add(arena, type, VECTOR_FIRST, PART_FIRST, &parts);
        member_add(arena, type, VECTOR_END, PART_END, &parts);
    } else if (type_is_standard(type, "std::deque std::stack std::queue")) {
        deque_end_add(arena, type, &parts);
    } else if (type_is_standard(type, "std::span std::basic_string_view")) {
        member_add(arena, type, SPAN_FIRST " " STRING_VIEW_FIRST, PART_FIRST, &parts);
    } else if (type_is_standard(type, "std::basic_string")) {
        member_add(arena, type, "_M_p", PART_FIRST, &parts);
    }
    return parts;
}

#include "core/flow/name/library_parts.h"

#include "core/value/layout.h"
#include "core/value/printer.h"

static void member_add(struct arena *arena, const struct type *type, const char *names, enum path_step step,
                       struct library_parts *parts)
{
    struct member member;
    if (layout_inner_member(type, names, &member) && (step == STEP_FOLLOW || type_sort(member.type) == TYPE_POINTER))
        VECTOR_PUSH(arena, parts, {member.offset, {step, .type = member.type}});
}

// How many words of links stand before the element in a node. 0 for any other class.
static uint64_t node_links(const struct type *iterator)
{
    if (type_is_standard(iterator, "std::_Rb_tree_iterator std::_Rb_tree_const_iterator std::__tree_iterator "
                                   "std::__tree_const_iterator"))
        return 4;
    if (type_is_standard(iterator, "std::_List_iterator std::_List_const_iterator std::__list_iterator "
                                   "std::__list_const_iterator"))
        return 2;
    return type_is_standard(iterator, "std::__detail::_Node_iterator std::__detail::_Node_const_iterator "
                                      "std::_Fwd_list_iterator std::_Fwd_list_const_iterator");
}

static void node_iterator_add(struct arena *arena, const struct type *type, struct library_parts *parts)
{
    const struct type *element = type_argument(type, 0).type;
    uint64_t alignment = layout_alignment(element);
    // libc++ packs a small element beside a tree node's colour.
    if (alignment && (type_library(type) == LIBRARY_GNU || alignment >= WORD_SIZE))
        VECTOR_PUSH(arena, parts,
                    {0,
                     {STEP_HELD_POINTER, .type = type_pointer_to(element),
                      .node_header = layout_align(node_links(type) * WORD_SIZE, alignment)}});
}

struct library_parts library_parts(struct activation *activation, const struct type *type)
{
    struct arena *arena = activation->arena;
    struct library_parts parts = {0};
    const struct type *argument = type_argument(type, 0).type;
    if (type_is_standard(type, "std::unique_ptr std::shared_ptr")) {
        struct value pointer = value_unwrap_pointer(activation->examination->target,
                                                    &(struct value){.location = location_at(0), .type = type});
        if (pointer.location.type == LOCATION_MEMORY)
            VECTOR_PUSH(arena, &parts, {pointer.location.address, {STEP_HELD_POINTER, .type = pointer.type}});
    } else if (type_is_standard(type, "std::atomic") && type_sort(argument) != TYPE_STRUCT) {
        VECTOR_PUSH(arena, &parts, {0, {STEP_HELD_POINTER, .type = argument}});
    } else if (type_is_standard(type, "__gnu_cxx::__normal_iterator std::_Deque_iterator std::__wrap_iter")) {
        member_add(arena, type, "_M_current _M_cur __i __i_", STEP_HELD_POINTER, &parts);
    } else if (node_links(type)) {
        node_iterator_add(arena, type, &parts);
    } else if (type_is_standard(type, "std::optional")) {
        member_add(arena, type, "_M_value __val_", STEP_FOLLOW, &parts);
    } else if (type_is_standard(type, "std::array") && argument) {
        VECTOR_PUSH(arena, &parts, {0, {STEP_INDEX, .type = argument}});
    } else if (type_is_standard(type, "std::vector") && type_sort(argument) != TYPE_BOOLEAN) {
        member_add(arena, type, "_M_start __begin_", STEP_FIRST, &parts);
        member_add(arena, type, "_M_finish __end_", STEP_END, &parts);
    } else if (type_is_standard(type, "std::span std::basic_string_view")) {
        member_add(arena, type, "_M_ptr _M_str __data __data_", STEP_FIRST, &parts);
    } else if (type_is_standard(type, "std::basic_string")) {
        member_add(arena, type, "_M_p", STEP_FIRST, &parts);
    }
    return parts;
}

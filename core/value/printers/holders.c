// Classes that hold or own a fixed number of values.
#include "core/value/printers/reading.h"

enum { NESTING_MAX = 64 };

static void optional_read(struct reading *reading)
{
    uint64_t is_engaged = reading_number(reading, "_M_engaged __engaged_");
    struct member held = reading_member(reading, OPTIONAL_VALUE);
    if (reading_expect(reading, is_engaged <= 1) && is_engaged)
        reading_add(reading, value_member(reading->target, reading->value, &held));
}

// For a class that is nothing but a value of its first template argument.
static void first_argument_read(struct reading *reading)
{
    const struct type *held = reading_element_type(reading, 0);
    if (value_size(reading->value) >= 2 * layout_size(held))
        reading_judge(reading, CONTENTS_UNKNOWN_LAYOUT);
    reading_add(reading, value_part(reading->target, reading->value, held, 0));
}

// The storage is a union of the first alternative and the rest. gcc leaves a variant's own arguments out.
static const struct type *alternative_type(const struct type *storage, uint64_t index, bool is_llvm)
{
    struct member part;
    for (; index; index--)
        storage = layout_member(storage, "_M_rest __tail", &part) ? part.type : NULL;
    if (!layout_member(storage, "_M_first __head", &part))
        return NULL;
    return type_argument(part.type, is_llvm ? 1 : 0).type;
}

static void variant_read(struct reading *reading)
{
    uint64_t index = reading_number(reading, "_M_index __index __index_");
    uint64_t index_size = type_size(reading_member(reading, "_M_index __index __index_").type);
    bool is_valueless = number_sign_extend(index, index_size) == -1;
    if (is_valueless || !reading_expect(reading, index <= UINT8_MAX))
        return;
    struct member storage = reading_member(reading, "_M_u __data");
    const struct type *held = type_argument(reading->value->type, index).type;
    held = held ? held : alternative_type(storage.type, index, reading->is_llvm);
    if (!held)
        reading_judge(reading,
                      type_argument(reading->value->type, 0).type ? CONTENTS_CORRUPT : CONTENTS_UNKNOWN_LAYOUT);
    reading_add(reading, value_part(reading->target, reading->value, held, storage.offset));
}

// Each element of a tuple is in a base class of its own, which is a template of its index and its type.
// Returns whether the tuple is described in full.
static bool tuple_elements_add(struct reading *reading, const struct value *part, int depth)
{
    if (type_is_standard(part->type, "std::_Head_base std::__tuple_leaf")) {
        struct values *children = &reading->contents->children;
        uint64_t index = type_argument(part->type, 0).number;
        const struct type *element = type_argument(part->type, 1).type;
        if (!element || index >= NESTING_MAX)
            return false;
        while (children->count <= index)
            VECTOR_PUSH(reading->arena, children, VALUE_UNKNOWN);
        struct member held = {0}; // an empty class may be a base instead
        layout_member(part->type, "_M_head_impl __value_", &held);
        children->items[index] = value_part(reading->target, part, element, held.offset);
        return true;
    }
    bool is_whole = !type_is_declaration(part->type) && depth < NESTING_MAX;
    const struct members *members = type_members(part->type);
    FOR_EACH (member, members) {
        struct value inner = value_member(reading->target, part, member);
        is_whole = is_whole && tuple_elements_add(reading, &inner, depth + 1);
    }
    return is_whole;
}

static void tuple_read(struct reading *reading)
{
    if (!tuple_elements_add(reading, reading->value, 0))
        reading_judge(reading, CONTENTS_UNKNOWN_LAYOUT);
}

// The first template argument is what it points at, or an array of that.
static const struct type *owned_pointer_type(const struct reading *reading)
{
    const struct type *owned = type_argument(reading->value->type, 0).type;
    return type_pointer_to(type_sort(owned) == TYPE_ARRAY ? type_target(owned) : owned);
}

// A deleter may have a state, and may name a class of its own in place of the pointer.
static void unique_pointer_read(struct reading *reading)
{
    const struct type *type = reading->value->type;
    struct member member;
    if (type_is_standard(type_argument(type, 1).type, "std::default_delete") && owned_pointer_type(reading)) {
        reading_add(reading, value_part(reading->target, reading->value, owned_pointer_type(reading), 0));
    } else if (!reading->is_llvm) {
        tuple_read(reading);
        reading->contents->children.count = reading->contents->children.count > 0;
    } else {
        member = reading_member(reading, "__ptr_");
        if (type_sort(member.type) == TYPE_STRUCT)
            member = reading_member(reading, "__value_");
        reading_add(reading, value_member(reading->target, reading->value, &member));
    }
    if (!reading->contents->children.count)
        reading_judge(reading, CONTENTS_UNKNOWN_LAYOUT);
}

// The pointer, and then the block with the counts.
static void shared_pointer_read(struct reading *reading)
{
    struct member pointer = {.type = owned_pointer_type(reading)};
    if (!pointer.type)
        pointer = reading_member(reading, "_M_ptr __ptr_");
    reading_add(reading, value_member(reading->target, reading->value, &pointer));
}

static void weak_pointer_read(struct reading *reading)
{
    uint64_t counts = reading_word_at(reading, WORD_SIZE);
    if (counts) {
        uint64_t owners = reading_link(reading, counts + WORD_SIZE);
        reading->contents->is_spent = reading->is_llvm ? owners == UINT64_MAX : (uint32_t)owners == 0;
    }
    shared_pointer_read(reading);
}

static void reference_read(struct reading *reading)
{
    struct member member = reading_member(reading, "_M_data __f_");
    struct value pointer = value_member(reading->target, reading->value, &member);
    reading_add(reading, value_element(reading->target, &pointer, 0));
}

const struct printer holder_printers[] = {
    {"std::optional", NULL, SHAPE_HOLDER, optional_read},
    {"std::variant", NULL, SHAPE_HOLDER, variant_read},
    {"std::tuple", NULL, SHAPE_HOLDER, tuple_read},
    {"std::atomic std::chrono::duration", NULL, SHAPE_HOLDER, first_argument_read},
    {"std::unique_ptr", NULL, SHAPE_POINTER, unique_pointer_read},
    {"std::shared_ptr", NULL, SHAPE_POINTER, shared_pointer_read},
    {"std::weak_ptr", NULL, SHAPE_POINTER, weak_pointer_read},
    {"std::reference_wrapper", NULL, SHAPE_WRAPPER, reference_read},
    {0},
};

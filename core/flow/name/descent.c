#include "core/flow/name/descent.h"

#include "core/base/text.h"
#include "core/flow/name/naming.h"
#include "core/value/layout.h"
#include "core/value/library_parts.h"

#include <string.h>

static struct arena *arena_of(const struct descent *descent)
{
    return descent->scope->activation->arena;
}

// The same path, with the address that it has if what is sought lies `offset` into it.
static const struct path *path_placed(const struct descent *descent, const struct path *path,
                                      const struct linear *offset)
{
    struct path placed = *path;
    placed.type = type_complete(path->type);
    if (descent->address) {
        struct linear address = linear_minus(*descent->address, offset);
        placed.address = arena_copy(arena_of(descent), &address, sizeof address);
    }
    return path_extend(arena_of(descent), path->owner, placed);
}

static const struct path *path_retyped(struct arena *arena, const struct path *path, const struct type *type)
{
    struct path retyped = *path;
    retyped.type = type;
    return path_extend(arena, path->owner, retyped);
}

static void element_descend(const struct descent *descent, const struct path *owner, const struct type *element,
                            struct linear offset, bool is_indexed)
{
    uint64_t size = layout_size(element);
    struct linear index = size && size <= INT32_MAX ? linear_divide(&offset, size) : (struct linear){0};
    struct path step = {.step = STEP_FOLLOW, .type = element};
    if (owner->step == STEP_END) {
        if (index.count || index.constant != -1)
            return;
        step = (struct path){.step = STEP_METHOD, .name = "back", .type = element};
    } else if (is_indexed || !linear_is_zero(&index)) {
        step.step = STEP_INDEX;
        step.index = arena_copy(arena_of(descent), &index, sizeof index);
        step.name = index_text(descent->scope, &index);
    }
    descend_into(descent, path_extend(arena_of(descent), owner, step), offset);
}

// A struct that ends in an array of one element or none is meant to be allocated longer than it is declared.
static bool is_open_ended(const struct type *type)
{
    const struct members *members = type_members(type);
    const struct type *last = members->count ? members->items[members->count - 1].type : NULL;
    uint64_t length;
    return type_sort(last) == TYPE_ARRAY && (!type_length(last, &length) || length <= 1);
}

void descend_through(const struct descent *descent, const struct path *pointer, struct linear offset)
{
    const struct type *target = type_target(pointer->type);
    if (type_sort(pointer->type) == TYPE_REFERENCE) {
        descend_into(descent, path_retyped(arena_of(descent), pointer, target), offset);
    } else if (pointer->node_header) {
        offset.constant = (int64_t)((uint64_t)offset.constant - pointer->node_header);
        descend_into(descent, path_extend(arena_of(descent), pointer, (struct path){STEP_FOLLOW, .type = target}),
                     offset);
    } else if (type_sort(pointer->type) == TYPE_POINTER && target) {
        if (pointer->step != STEP_FIRST && offset.constant >= (int64_t)layout_size(target) && is_open_ended(target))
            descend_into(descent, path_extend(arena_of(descent), pointer, (struct path){STEP_FOLLOW, .type = target}),
                         offset);
        element_descend(descent, pointer, target, offset, pointer->step == STEP_FIRST);
    }
}

// gcc names what a lambda has captured with two underscores in front.
static const char *member_name(const struct path *object, const struct member *member)
{
    const struct variable *root = object->step == STEP_FOLLOW ? object->owner->variable : NULL;
    bool is_capture = root && text_equal(root->name, "__closure") && text_starts(member->name, "__");
    return is_capture ? member->name + strlen("__") : member->name;
}

static void members_descend(const struct descent *descent, const struct path *object, struct linear offset,
                            bool only_bases)
{
    const struct members *members = type_members(object->type);
    FOR_EACH (member, members) {
        uint64_t size = layout_size(member->type), inside = (uint64_t)offset.constant - member->offset;
        bool may_run_on = type_sort(member->type) == TYPE_ARRAY && member == &members->items[members->count - 1];
        if (offset.constant < 0 || (uint64_t)offset.constant < member->offset || (inside >= size && !may_run_on) ||
            member->bit_size || member->virtual_base_slot || (only_bases && !member->is_base))
            continue;
        struct linear rest = offset;
        rest.constant = (int64_t)inside;
        struct path step = {member->is_vtable_pointer ? STEP_VTABLE : STEP_MEMBER, .name = member_name(object, member),
                            .type = member->type};
        descend_into(descent,
                     member->name ? path_extend(arena_of(descent), object, step)
                                  : path_retyped(arena_of(descent), object, member->type),
                     rest);
    }
}

static void library_object_descend(const struct descent *descent, const struct path *object, struct linear offset)
{
    static const enum path_step steps[] = {[PART_POINTER] = STEP_HELD_POINTER,
                                           [PART_VALUE] = STEP_FOLLOW,
                                           [PART_FIRST] = STEP_FIRST,
                                           [PART_END] = STEP_END};
    struct library_parts parts =
        library_parts(arena_of(descent), descent->scope->activation->examination->target, object->type);
    FOR_EACH (part, &parts) {
        struct linear rest = offset;
        rest.constant = (int64_t)((uint64_t)offset.constant - part->offset);
        struct path step = {steps[part->role], .type = part->type, .node_header = part->node_header};
        if (part->role == PART_ELEMENTS)
            element_descend(descent, object, part->type, rest, true);
        else if (rest.constant >= 0)
            descend_into(descent, path_extend(arena_of(descent), object, step), rest);
    }
    if (descent->class) // it may have inherited the method
        members_descend(descent, object, offset, true);
}

static bool is_sought_class(const struct descent *descent, const struct type *type)
{
    return descent->class &&
           (type == descent->class || (type_name(type) && text_equal(type_name(type), type_name(descent->class))));
}

void descend_into(const struct descent *descent, const struct path *object, struct linear offset)
{
    if (offset.is_too_long || --descent->scope->paths_left < 0)
        return;
    object = path_placed(descent, object, &offset);
    const struct type *type = object->type;
    bool is_compound = type_sort(type) == TYPE_STRUCT || type_sort(type) == TYPE_ARRAY;
    bool is_sought_scalar = !is_compound && !descent->class && (!descent->size || descent->size == type_size(type));
    if (linear_is_zero(&offset) && (is_sought_scalar || is_sought_class(descent, type)))
        VECTOR_PUSH(arena_of(descent), descent->found, object);
    else if (type_sort(type) == TYPE_ARRAY)
        element_descend(descent, object, type_target(type), offset, true);
    else if (type_library(type) == LIBRARY_NONE || type_is_standard(type, "std::pair"))
        members_descend(descent, object, offset, false);
    else
        library_object_descend(descent, object, offset);
}

#include "core/value/layout_difference.h"

#include "core/base/text.h"
#include "core/value/layout.h"

enum { NESTING_MAX = 8 };

// NULL for one that compilers name each in their own way, or not at all.
static const char *member_label(const struct member *member)
{
    if (member->is_vtable_pointer || member->virtual_base_slot)
        return NULL;
    return member->is_base ? type_qualified_name(member->type) : member->name;
}

static const struct member *namesake_in(const struct type *type, const struct member *wanted)
{
    const struct members *members = type_members(type);
    FOR_EACH (member, members)
        if (member_label(member) && text_equal(member_label(member), member_label(wanted)))
            return member;
    return NULL;
}

bool layouts_are_namesakes(const struct type *own, const struct type *other, bool are_names_global)
{
    const char *name = type_source_name(own);
    if (type_sort(other) != TYPE_STRUCT || type_is_declaration(other) || !name ||
        !text_equal(type_qualified_name(own), type_qualified_name(other)) || !text_equal(name, type_source_name(other)))
        return false;
    const struct members *members = type_members(own), *others = type_members(other);
    size_t shared = 0;
    FOR_EACH (member, members)
        shared += namesake_in(other, member) != NULL;
    return (are_names_global && !text_contains(type_qualified_name(own), "anonymous")) ||
           2 * shared > (members->count < others->count ? members->count : others->count);
}

static bool is_only_renamed(const struct type *own, const struct type *other, const struct member *member)
{
    const struct members *others = type_members(other);
    FOR_EACH (twin, others)
        if (twin->offset == member->offset && layout_size(twin->type) == layout_size(member->type) &&
            !namesake_in(own, twin))
            return true;
    return false;
}

static bool is_program_struct(const struct type *type)
{
    return type_sort(type) == TYPE_STRUCT && type_library(type) == LIBRARY_NONE && !type_is_declaration(type);
}

static struct member_difference difference_at(struct arena *arena, const struct type *own, const struct type *other,
                                              uint64_t offset, int depth)
{
    const struct members *members = type_members(own);
    FOR_EACH (member, members) {
        uint64_t size = layout_size(type_complete(member->type));
        // clang only declares a class that the unit never constructs.
        uint64_t next = member + 1 < members->items + members->count ? member[1].offset : type_size(own);
        uint64_t extent =
            type_is_declaration(type_complete(member->type)) && next > member->offset ? next - member->offset : size;
        if (!member_label(member) || member->bit_size || offset - member->offset >= extent ||
            (member->is_base && !type_members(type_complete(member->type))->count))
            continue;
        const struct member *twin = namesake_in(other, member);
        if (!twin && is_only_renamed(own, other, member))
            break;
        uint64_t twin_size = twin ? layout_size(twin->type) : 0;
        struct member_difference found = {member_label(member),    member->offset, size,
                                          twin ? twin->offset : 0, twin_size,      !twin};
        if (!twin || twin->offset != member->offset)
            return found;
        if (!is_program_struct(member->type) || !is_program_struct(twin->type) || depth == NESTING_MAX)
            return size && twin_size && twin_size != size && type_sort(member->type) != TYPE_ARRAY
                       ? found
                       : (struct member_difference){0};
        found = difference_at(arena, member->type, twin->type, offset - member->offset, depth + 1);
        found.own_offset += member->offset;
        found.other_offset += member->offset;
        if (found.path && !member->is_base)
            found.path = arena_printf(arena, "%s.%s", member->name, found.path);
        return found;
    }
    return (struct member_difference){0};
}

struct member_difference layouts_difference_at(struct arena *arena, const struct type *own, const struct type *other,
                                               uint64_t offset)
{
    return difference_at(arena, own, other, offset, 0);
}

const char *layout_extra_member(const struct type *own, const struct type *other)
{
    const struct members *members = type_members(own);
    FOR_EACH (member, members)
        if (member_label(member) && !namesake_in(other, member))
            return member_label(member);
    return NULL;
}

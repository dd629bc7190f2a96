#include "core/value/layout.h"

#include "core/arch/registers.h"
#include "core/base/text.h"

enum { NESTING_MAX = 16, SEARCHED_MEMBERS_MAX = 10000, STANDARD_NAME_MAX = 128 };

enum standard_library type_library(const struct type *type)
{
    const char *name = type_qualified_name(type);
    if (text_starts(name, "std::__1::") || text_starts(name, "std::__ndk1::"))
        return LIBRARY_LLVM;
    return text_starts(name, "std::") || text_starts(name, "__gnu_") ? LIBRARY_GNU : LIBRARY_NONE;
}

bool type_is_standard(const struct type *type, const char *names)
{
    static const char *const inline_namespaces[] = {
        "__1::", "__ndk1::", "__cxx11::", "__debug::", "__cxx1998::", "__fs::"};
    char plain[STANDARD_NAME_MAX];
    size_t length = 0;
    if (type_library(type) == LIBRARY_NONE)
        return false;
    for (const char *at = type_qualified_name(type); *at && length < sizeof plain - 1;) {
        const char *rest = NULL;
        for (size_t i = 0; !rest && *at == '_' && i < COUNT_OF(inline_namespaces); i++)
            rest = text_after(at, inline_namespaces[i]);
        if (rest)
            at = rest;
        else
            plain[length++] = *at++;
    }
    plain[length] = '\0';
    return text_among(plain, names);
}

bool type_is_text(const struct type *type)
{
    if (type_sort(type) == TYPE_POINTER)
        return text_equal(type_name(type_target(type)), "char");
    return type_is_standard(type_sort(type) == TYPE_REFERENCE ? type_target(type) : type,
                            "std::basic_string std::basic_string_view");
}

// clang describes std::string by its name alone, because the library holds its code.
static uint64_t declared_string_size(const struct type *type)
{
    if (!type_is_declaration(type) || !type_is_standard(type, "std::basic_string"))
        return 0;
    if (!text_contains(type_name(type), "allocator<") &&
        !type_is_standard(type_argument(type, 2).type, "std::allocator"))
        return 0;
    if (text_contains(type_name(type), "_allocator<")) // one with a state of its own
        return 0;
    if (type_library(type) == LIBRARY_LLVM)
        return 3 * WORD_SIZE;
    return text_contains(type_qualified_name(type), "__cxx11") ? 4 * WORD_SIZE : WORD_SIZE;
}

uint64_t layout_size(const struct type *type)
{
    uint64_t elements = 1, length;
    for (int depth = 0; type_sort(type) == TYPE_ARRAY; depth++, type = type_target(type))
        if (depth == NESTING_MAX || !type_length(type, &length) || __builtin_mul_overflow(elements, length, &elements))
            return 0;
    type = type_complete(type);
    uint64_t size = type_size(type) ? type_size(type) : declared_string_size(type);
    return __builtin_mul_overflow(elements, size, &size) ? 0 : size;
}

static uint64_t alignment_within(const struct type *type, int *budget)
{
    type = type_complete(type);
    if (--*budget < 0)
        return 0;
    if (type_stated_alignment(type))
        return type_stated_alignment(type);
    if (type_sort(type) == TYPE_ARRAY)
        return alignment_within(type_target(type), budget);
    if (type_sort(type) != TYPE_STRUCT)
        return type_sort(type) == TYPE_COMPLEX ? type_size(type) / 2 : type_size(type);
    // clang often leaves their parts undescribed.
    if (type_is_standard(type, "std::basic_string std::vector std::deque std::list std::forward_list std::set std::map "
                               "std::unordered_set std::unordered_map std::shared_ptr"))
        return WORD_SIZE;
    if (type_is_declaration(type))
        return 0;
    uint64_t largest = 1;
    const struct members *members = type_members(type);
    FOR_EACH (member, members) {
        uint64_t alignment = member->alignment ? member->alignment : alignment_within(member->type, budget);
        if (!alignment) // which can matter only if the size allows more than has been found
            alignment = type_size(type) % (2 * WORD_SIZE) == WORD_SIZE ? WORD_SIZE : 0;
        if (!alignment)
            return 0;
        bool is_packed = !member->bit_size && (member->offset % alignment || type_size(type) % alignment);
        if (is_packed)
            return 1;
        largest = alignment > largest ? alignment : largest;
    }
    return largest;
}

uint64_t layout_alignment(const struct type *type)
{
    enum { VISITED_TYPES_MAX = 2000 };
    return alignment_within(type, &(int){VISITED_TYPES_MAX});
}

uint64_t layout_align(uint64_t offset, uint64_t alignment)
{
    return alignment ? (offset + alignment - 1) / alignment * alignment : offset;
}

struct member_search {
    const char *names;
    bool enters_named_members;
    int budget;
};

static bool member_find(struct member_search *search, const struct type *type, struct member *found, int depth)
{
    const struct members *members = type_members(type_complete(type));
    FOR_EACH (member, members) {
        if (--search->budget >= 0 && text_among(member->name, search->names)) {
            *found = *member;
            return true;
        }
    }
    // The members of an anonymous struct are the type's own, and so come before those of any named member.
    FOR_EACH (member, members) {
        if (search->enters_named_members && !member->name && !member->is_base &&
            layout_member(member->type, search->names, found)) {
            found->offset += member->offset;
            return true;
        }
    }
    FOR_EACH (member, members) {
        // A user's comparator or allocator may hold containers of its own.
        bool is_inside = search->enters_named_members
                             ? !type_name(member->type) || type_library(member->type) != LIBRARY_NONE
                             : !member->name;
        bool may_enter = is_inside && !member->virtual_base_slot;
        if (may_enter && depth < NESTING_MAX && search->budget > 0 &&
            member_find(search, member->type, found, depth + 1)) {
            found->offset += member->offset;
            return true;
        }
    }
    return false;
}

bool layout_member(const struct type *type, const char *name, struct member *member)
{
    return member_find(&(struct member_search){name, false, SEARCHED_MEMBERS_MAX}, type, member, 0);
}

bool layout_inner_member(const struct type *type, const char *names, struct member *member)
{
    return member_find(&(struct member_search){names, true, SEARCHED_MEMBERS_MAX}, type, member, 0);
}

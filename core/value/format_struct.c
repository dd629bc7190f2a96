// Structs, member by member.
#include "core/base/text.h"
#include "core/value/dynamic_type.h"
#include "core/value/formatter.h"
#include "core/value/layout.h"

#include <inttypes.h>

enum { BASES_MAX = 8, FIELDS_MAX = 2000, USED_DEPTH_MAX = 4, USED_TEXT_MAX = 3 * TEXT_MAX };

// A member of the struct itself, of a base or of an anonymous struct.
struct field {
    const struct member *member;
    const struct value *owner;
};

struct fields VECTOR_OF(struct field);

static bool has_field(const struct fields *fields, struct field wanted)
{
    FOR_EACH (field, fields)
        if (field->member == wanted.member && field->owner->location.address == wanted.owner->location.address)
            return true;
    return false;
}

// A base that is a standard class, or is not described, is listed whole.
static bool is_opened(const struct member *member, int bases)
{
    const struct type *type = type_complete(member->type);
    bool is_foreign = type_library(type) != LIBRARY_NONE || type_is_declaration(type);
    return !member->name && bases < BASES_MAX && type_sort(type) == TYPE_STRUCT && !is_foreign;
}

static void fields_gather(struct formatter *formatter, const struct value *owner, struct fields *fields, int bases,
                          bool is_shared)
{
    struct arena *arena = formatter->out.arena;
    const struct members *members = type_members(owner->type);
    FOR_EACH (member, members) {
        struct field field = {member, owner};
        if (member->is_vtable_pointer || fields->count >= FIELDS_MAX)
            continue;
        if (is_opened(member, bases)) {
            struct value base = value_member(formatter->target, owner, member);
            fields_gather(formatter, arena_copy(arena, &base, sizeof base), fields, bases + 1,
                          is_shared || member->virtual_base_slot);
        } else if ((member->name || (member->is_base && type_size(member->type) != 1)) &&
                   !(is_shared && has_field(fields, field))) {
            VECTOR_PUSH(arena, fields, field);
        }
    }
}

static bool member_is_used(const struct formatter *formatter, const struct member *member)
{
    return member->name && text_word(formatter->options->line, member->name);
}

static bool names_member_within(const char *line, const struct type *type, int bases)
{
    const struct members *members = type_members(type_complete(type));
    FOR_EACH (member, members)
        if (member->name ? text_word(line, member->name) != NULL
                         : is_opened(member, bases) && names_member_within(line, member->type, bases + 1))
            return true;
    return false;
}

bool line_names_member(const char *line, const struct type *type)
{
    return line && names_member_within(line, type, 0);
}

// In "order->customer->name", what `customer` points at matters as much as what `order` does.
static bool used_pointer_format(struct formatter *formatter, const struct value *value, int depth)
{
    struct value pointer = value_unwrap_pointer(formatter->target, value);
    uint64_t address;
    if (!value_is_pointer(&pointer) || !value_number(formatter->target, &pointer, &address) || !address)
        return false;
    struct value pointee = value_element(formatter->target, &pointer, 0);
    if (type_library(pointee.type) != LIBRARY_NONE || !line_names_member(formatter->options->line, pointee.type))
        return false;
    buffer_printf(&formatter->out, "%#" PRIx64 " ", address);
    formatter_add_part(formatter, &pointee, depth);
    return true;
}

static void field_format(struct formatter *formatter, const struct field *field, int depth)
{
    const struct member *member = field->member;
    struct value value = value_member(formatter->target, field->owner, member);
    bool is_used = member_is_used(formatter, member);
    if (member->name)
        buffer_printf(&formatter->out, "%s = ", member->name);
    enum secrecy outer_secrecy = formatter->secrecy;
    if (member->name && formatter_conceal(formatter, member->name, &value))
        return;
    // The same member may lead on for ever, as in a list, so it is followed once.
    bool is_followed = is_used && depth + 1 < USED_DEPTH_MAX && member != formatter->followed;
    const struct member *outer = formatter->followed;
    formatter->followed = member;
    if (!is_followed || !used_pointer_format(formatter, &value, depth + 1))
        formatter_add_part(formatter, &value, depth + 1);
    formatter->followed = outer;
    formatter->secrecy = outer_secrecy;
}

static void members_format(struct formatter *formatter, const struct value *value, int depth, bool has_others)
{
    struct fields fields = {0};
    struct listing listing = {0};
    fields_gather(formatter, value, &fields, 0, false);
    buffer_add(&formatter->out, "{");
    bool takes_used = formatter->puts_used_first && depth < USED_DEPTH_MAX;
    FOR_EACH (field, &fields)
        if (takes_used && member_is_used(formatter, field->member) &&
            listing_next(formatter, &listing, formatter->out.length <= USED_TEXT_MAX))
            field_format(formatter, field, depth);
    FOR_EACH (field, &fields) {
        bool is_used = member_is_used(formatter, field->member);
        if (takes_used && is_used)
            continue;
        if (listing_next(formatter, &listing, depth < DEPTH_MAX && formatter_has_room(formatter)))
            field_format(formatter, field, depth);
        else
            formatter->has_cut_used |= is_used;
    }
    if (has_others)
        listing_next(formatter, &listing, false);
    buffer_add(&formatter->out, "}");
}

static bool pair_format(struct formatter *formatter, const struct value *pair, int depth)
{
    struct member first, second;
    if (!type_is_standard(pair->type, "std::pair") || !layout_member(pair->type, "first", &first) ||
        !layout_member(pair->type, "second", &second))
        return false;
    struct value key = value_member(formatter->target, pair, &first),
                 mapped = value_member(formatter->target, pair, &second);
    buffer_add(&formatter->out, "{first = ");
    size_t start = formatter->out.length;
    formatter_add_part(formatter, &key, depth + 1);
    const char *key_text = arena_strdup(formatter->out.arena, formatter->out.text + start);
    buffer_add(&formatter->out, ", second = ");
    formatter_add_keyed(formatter, key_text, &mapped, depth + 1);
    buffer_add(&formatter->out, "}");
    return true;
}

// Whether any of it can be read.
static bool is_present(struct target *target, const struct value *value)
{
    const struct location *location = &value->location;
    char byte;
    if (location->type == LOCATION_MEMORY)
        return value_read(target, value, &byte, sizeof byte);
    return (size_t)__builtin_popcountll(location->missing) < location->size;
}

bool struct_format(struct formatter *formatter, const struct value *value, int depth)
{
    struct arena *arena = formatter->out.arena;
    struct contents contents;
    if (!is_present(formatter->target, value))
        return false;
    if (printer_read(arena, formatter->target, value, ELEMENTS_MAX, &contents) &&
        contents.verdict != CONTENTS_UNKNOWN_LAYOUT)
        return contents_format(formatter, value, &contents, depth);
    if (pair_format(formatter, value, depth))
        return true;
    // A base that is listed by itself would turn out to be the whole object again.
    struct dynamic_type dynamic = {.whole = *value};
    if (value->location.address - formatter->object_start >= formatter->object_size)
        dynamic = value_dynamic_type(arena, formatter->space, value);
    if (dynamic.name)
        buffer_printf(&formatter->out, "%s ", dynamic.name);
    // The standard library's insides tell a user nothing.
    if (type_is_declaration(dynamic.whole.type) || type_library(dynamic.whole.type) != LIBRARY_NONE) {
        buffer_add(&formatter->out, "{...}");
        return true;
    }
    uint64_t outer_start = formatter->object_start, outer_size = formatter->object_size;
    formatter->object_start = dynamic.whole.location.address;
    formatter->object_size = value_size(&dynamic.whole);
    members_format(formatter, &dynamic.whole, depth, dynamic.name && !dynamic.is_described);
    formatter->object_start = outer_start;
    formatter->object_size = outer_size;
    return true;
}

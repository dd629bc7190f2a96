#include "core/base/text.h"
#include "core/debuginfo/names.h"
#include "core/value/formatter.h"
#include "core/value/layout.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { TRIMMED_ARRAY_MAX = 4096 };

bool formatter_has_room(const struct formatter *formatter)
{
    return formatter->out.length <= TEXT_MAX && formatter->budget > 0;
}

bool listing_next(struct formatter *formatter, struct listing *listing, bool has_room)
{
    if (listing->is_cut)
        return false;
    buffer_add(&formatter->out, listing->count ? ", " : "");
    listing->is_cut = !has_room;
    listing->count++;
    buffer_add(&formatter->out, listing->is_cut ? "..." : "");
    return !listing->is_cut;
}

void formatter_add_part(struct formatter *formatter, const struct value *value, int depth)
{
    if (!formatter_add(formatter, value, depth))
        buffer_add(&formatter->out, value_is_optimized_out(value) ? "<optimized out>" : "<unreadable>");
}

static bool pointee_is_worth_showing(const struct value *pointee)
{
    const struct type *type = pointee->type;
    return value_is_struct(pointee) && (!type_is_declaration(type) || type_library(type) != LIBRARY_NONE) &&
           !text_equal(type_name(type), "_IO_FILE");
}

// A function's static variable is "count.0" to gcc, and "main.count" to clang.
static const char *symbol_label(struct arena *arena, const char *symbol, bool is_function)
{
    struct strings parts = strings_split(arena, name_without_arguments(arena, name_from_symbol(arena, symbol)), '.');
    bool is_clangs = !is_function && parts.count > 1 && !isdigit((unsigned char)*parts.items[1]);
    return parts.items[is_clangs];
}

// " <compare>" or " <table+8>", for an address that is a function's or lies in a global.
static void destination_name_add(struct formatter *formatter, uint64_t address, uint64_t element_size)
{
    const struct mapping *mapping = target_mapping(formatter->target, address);
    struct symbol symbol = space_variable_at(formatter->space, address);
    const struct image *image =
        !symbol.name && mapping && mapping->executable ? space_image_at(formatter->space, address) : NULL;
    const struct symbol *function = image ? module_function_at(image->module, address - image->bias) : NULL;
    if (function && function->start + image->bias == address)
        symbol = (struct symbol){function->name, address, function->size};
    if (!symbol.name)
        return;
    struct arena *arena = formatter->out.arena;
    buffer_printf(&formatter->out, " <%s", symbol_label(arena, symbol.name, function));
    // It is also the end of what lies before, and may be meant as that if this can be an array of its elements.
    struct symbol before = function ? (struct symbol){0} : space_variable_at(formatter->space, address - 1);
    if (address != symbol.start)
        buffer_printf(&formatter->out, "+%" PRIu64, address - symbol.start);
    else if (before.name && element_size && before.size > element_size && before.size % element_size == 0)
        buffer_printf(&formatter->out, ", or the end of %s", symbol_label(arena, before.name, false));
    buffer_add(&formatter->out, ">");
}

bool pointer_format(struct formatter *formatter, const struct value *pointer, int depth, bool shows_scalar)
{
    struct buffer *out = &formatter->out;
    uint64_t address;
    if (!value_number(formatter->target, pointer, &address))
        return false;
    if (!address) {
        buffer_add(out, "NULL");
        return true;
    }
    struct value pointee = value_element(formatter->target, pointer, 0);
    bool is_text = type_sort(pointee.type) == TYPE_CHARACTER && !shows_scalar;
    if (is_text && depth > 0 && formatter_add_string(formatter, &pointee, UINT64_MAX, ENDS_AT_NUL))
        return true;
    buffer_printf(out, "%#" PRIx64, address);
    destination_name_add(formatter, address, type_size(pointee.type));
    if (is_text && depth == 0) {
        buffer_add(out, " ");
        if (!formatter_add_string(formatter, &pointee, UINT64_MAX, ENDS_AT_NUL))
            buffer_add(out, "<unreadable>");
    } else if (pointee_is_worth_showing(&pointee) && (depth == 0 || (shows_scalar && depth < DEPTH_MAX))) {
        buffer_add(out, " ");
        formatter_add_part(formatter, &pointee, depth);
    } else if (shows_scalar && pointee.type && !value_is_struct(&pointee) && depth < DEPTH_MAX) {
        buffer_add(out, " -> ");
        formatter_add_part(formatter, &pointee, depth + 1);
    }
    return true;
}

bool type_is_text_unit(const struct type *type)
{
    return type_sort(type) == TYPE_CHARACTER ||
           (type_sort(type) == TYPE_ENUM && text_equal(type_name(type), "byte") && type_size(type) == 1);
}

// A plain char array holds a C string, and stale bytes after it. One of unsigned bytes counts to its last nonzero one.
bool characters_format(struct formatter *formatter, const struct value *first, uint64_t length)
{
    const char *name = type_name(first->type);
    bool is_bytes = text_equal(name, "unsigned char") || text_equal(name, "signed char") || text_equal(name, "byte");
    if (!is_bytes)
        return formatter_add_string(formatter, first, length, ENDS_AT_NUL);
    for (; length && length <= TRIMMED_ARRAY_MAX; length--) {
        struct location last = location_advance(first->location, length - 1);
        uint8_t byte;
        if (!location_read(formatter->target, &last, &byte, 1) || byte)
            break;
    }
    return formatter_add_string(formatter, first, length, ENDS_AT_COUNT);
}

static bool array_format(struct formatter *formatter, const struct value *array, int depth)
{
    struct value first = value_element(formatter->target, array, 0);
    uint64_t length;
    if (!type_length(array->type, &length) || !value_size(&first)) {
        buffer_add(&formatter->out, "{...}");
        return true;
    }
    if (type_is_text_unit(first.type))
        return characters_format(formatter, &first, length);
    struct listing listing = {0};
    buffer_add(&formatter->out, "{");
    for (uint64_t i = 0; i < length; i++) {
        if (!listing_next(formatter, &listing, i < ELEMENTS_MAX && depth < DEPTH_MAX && formatter_has_room(formatter)))
            break;
        struct value element = value_element(formatter->target, array, (int64_t)i);
        formatter_add_part(formatter, &element, depth + 1);
    }
    buffer_add(&formatter->out, "}");
    return true;
}

bool formatter_add(struct formatter *formatter, const struct value *value, int depth)
{
    if (value->location.type < LOCATION_MEMORY)
        return false;
    if (--formatter->budget < 0) {
        buffer_add(&formatter->out, "...");
        return true;
    }
    switch (type_sort(value->type)) {
    case TYPE_POINTER:
        return pointer_format(formatter, value, depth, false);
    case TYPE_STRUCT:
        return struct_format(formatter, value, depth);
    case TYPE_ARRAY:
        return array_format(formatter, value, depth);
    case TYPE_NONE:
    case TYPE_OTHER:
    case TYPE_FUNCTION:
        buffer_add(&formatter->out, "{...}");
        return true;
    default:
        return number_format(&formatter->out, formatter->target, value);
    }
}

// As in 0x5581c0 <masked>, where the mask stands for all that there is to see.
static bool is_all_masked(const char *text)
{
    return text_ends(text, MASK) && !strchr(text, '{');
}

const char *value_format(struct arena *arena, struct space *space, const struct value *value,
                         const struct format_options *options)
{
    SCOPED_ARENA(scratch);
    struct formatter formatter = {buffer_in(scratch), space, space->target, options, .budget = VALUES_MAX};
    if (formatter_conceal(&formatter, options->name, value))
        return MASK;
    if (!value->type || !formatter_add(&formatter, value, 0))
        return NULL;
    if (formatter.has_cut_used) {
        formatter = (struct formatter){
            buffer_in(scratch),  space, space->target, options, .puts_used_first = true, .secrecy = formatter.secrecy,
            .budget = VALUES_MAX};
        formatter_add(&formatter, value, 0);
    }
    return is_all_masked(formatter.out.text) ? MASK : arena_strdup(arena, formatter.out.text);
}

// What the printers have found in the standard library's classes.
#include "core/base/text.h"
#include "core/value/formatter.h"
#include "core/value/layout.h"
#include "core/value/scalars.h"

#include <inttypes.h>

// Not a span, whose end may lie in the middle of what it views.
void container_bounds_add(struct arena *arena, struct target *target, const struct value *value,
                          struct container_bounds *bounds)
{
    struct contents contents;
    if (!type_is_standard(value->type, "std::vector std::deque std::basic_string") ||
        !printer_read(arena, target, value, 1, &contents) || contents.verdict != CONTENTS_SOUND || !contents.address)
        return;
    VECTOR_PUSH(arena, &bounds->ends, contents.address);
    if (contents.children.count)
        VECTOR_PUSH(arena, &bounds->starts, contents.children.items[0].location.address);
}

static void corruption_mark(struct formatter *formatter, const struct contents *contents)
{
    buffer_printf(&formatter->out, "<%scorrupt %s>",
                  formatter->options->may_be_unconstructed ? "unconstructed or " : "", contents->label);
}

static void entry_format(struct formatter *formatter, const struct value *key, int depth)
{
    buffer_add(&formatter->out, "[");
    size_t start = formatter->out.length;
    formatter_add_part(formatter, key, depth);
    const char *key_text = arena_strdup(formatter->out.arena, formatter->out.text + start);
    buffer_add(&formatter->out, "] = ");
    formatter_add_keyed(formatter, key_text, key + 1, depth);
}

// Characters and bytes are written as a string, so that what is done about secrets in strings covers them too.
static bool text_elements_format(struct formatter *formatter, const struct contents *contents)
{
    const struct value *first = contents->children.items;
    if (contents->shape != SHAPE_SEQUENCE || !contents->children.count || !type_is_text_unit(first->type))
        return false;
    if (text_equal(contents->label, "array"))
        return characters_format(formatter, first, contents->count);
    if (text_among(contents->label, "vector span initializer_list"))
        return formatter_add_string(formatter, first, contents->count, ENDS_AT_COUNT);
    uint8_t gathered[LOCATION_BYTES_MAX];
    size_t size = 0, unit = type_size(first->type);
    FOR_EACH (child, &contents->children) {
        if (size + unit > sizeof gathered || !value_read(formatter->target, child, gathered + size, unit))
            return false;
        size += unit;
    }
    struct value joined = {location_of_bytes(gathered, size), .type = first->type};
    return formatter_add_string(formatter, &joined, contents->count, ENDS_AT_COUNT);
}

static void container_format(struct formatter *formatter, const struct contents *contents, int depth)
{
    bool is_corrupt = contents->verdict == CONTENTS_CORRUPT;
    size_t step = contents->shape == SHAPE_MAPPING ? 2 : 1, shown = 0;
    struct listing listing = {0};
    if (is_corrupt)
        corruption_mark(formatter, contents);
    else
        buffer_printf(&formatter->out, "%s of %s%" PRIu64, contents->label, contents->has_more ? "over " : "",
                      contents->count);
    buffer_add(&formatter->out, " ");
    if (text_elements_format(formatter, contents))
        return;
    buffer_add(&formatter->out, "{");
    for (; (shown + 1) * step <= contents->children.count; shown++) {
        const struct value *child = &contents->children.items[shown * step];
        if (!listing_next(formatter, &listing, depth < DEPTH_MAX && formatter_has_room(formatter)))
            break;
        if (contents->shape == SHAPE_MAPPING)
            entry_format(formatter, child, depth + 1);
        else
            formatter_add_part(formatter, child, depth + 1);
    }
    if (shown < contents->count || is_corrupt)
        listing_next(formatter, &listing, false);
    buffer_add(&formatter->out, "}");
}

static void holder_format(struct formatter *formatter, const struct contents *contents, int depth)
{
    struct listing listing = {0};
    buffer_printf(&formatter->out, "%s {", contents->label);
    FOR_EACH (child, &contents->children)
        if (listing_next(formatter, &listing, !listing.count || formatter_has_room(formatter)))
            formatter_add_part(formatter, child, depth + 1);
    buffer_add(&formatter->out, "}");
}

static bool has_address(const struct addresses *addresses, uint64_t wanted)
{
    FOR_EACH (address, addresses)
        if (*address == wanted)
            return true;
    return false;
}

// An allocator may start one container just where another ends.
static bool is_at_end(const struct formatter *formatter, const struct contents *iterator)
{
    const struct container_bounds *bounds = &formatter->options->bounds;
    return iterator->is_spent ||
           (has_address(&bounds->ends, iterator->address) && !has_address(&bounds->starts, iterator->address));
}

static void iterator_format(struct formatter *formatter, const struct contents *contents, int depth)
{
    if (is_at_end(formatter, contents)) {
        buffer_add(&formatter->out, "iterator at the end");
        return;
    }
    buffer_printf(&formatter->out, contents->address ? "iterator %#" PRIx64 : "iterator NULL", contents->address);
    if (contents->children.count && depth < DEPTH_MAX) {
        buffer_add(&formatter->out, " -> ");
        formatter_add_part(formatter, contents->children.items, depth);
    }
}

static bool smart_pointer_format(struct formatter *formatter, const struct contents *contents, int depth)
{
    const struct value *pointer = contents->children.items;
    if (contents->is_spent) {
        buffer_add(&formatter->out, "<expired>");
        return true;
    }
    return value_is_pointer(pointer) ? pointer_format(formatter, pointer, depth, true)
                                     : formatter_add(formatter, pointer, depth);
}

// gcc leaves out the stores to those fields of a local object that nothing goes on to read.
static bool may_lack_stores(const struct format_options *options, const struct value *value)
{
    if (value->location.type != LOCATION_MEMORY)
        return false;
    return options->is_in_optimised_frame && options->is_in_optimised_frame(options->context, value->location.address);
}

bool contents_format(struct formatter *formatter, const struct value *value, const struct contents *contents, int depth)
{
    bool is_container = contents->shape == SHAPE_SEQUENCE || contents->shape == SHAPE_MAPPING;
    if (contents->verdict == CONTENTS_UNAVAILABLE)
        return false;
    if (contents->verdict == CONTENTS_CORRUPT && may_lack_stores(formatter->options, value)) {
        buffer_printf(&formatter->out, "<%s, perhaps partly optimized out>", contents->label);
        return true;
    }
    bool has_elements = is_container && contents->children.count && !type_is_text_unit(contents->children.items->type);
    if (contents->verdict == CONTENTS_CORRUPT && !has_elements) {
        corruption_mark(formatter, contents);
        return true;
    }
    switch (contents->shape) {
    case SHAPE_TEXT:
        return formatter_add_string(formatter, contents->children.items, contents->count, ENDS_AT_COUNT);
    case SHAPE_SEQUENCE:
    case SHAPE_MAPPING:
        container_format(formatter, contents, depth);
        return true;
    case SHAPE_HOLDER:
        holder_format(formatter, contents, depth);
        return true;
    case SHAPE_ITERATOR:
        iterator_format(formatter, contents, depth);
        return true;
    case SHAPE_POINTER:
        return smart_pointer_format(formatter, contents, depth);
    default:
        return formatter_add(formatter, contents->children.items, depth);
    }
}

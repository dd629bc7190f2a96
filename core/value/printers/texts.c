// Strings and their views. clang describes a string only by its name, so strings go by each library's ABI.
#include "core/base/text.h"
#include "core/value/printers/reading.h"

static const struct type *character_type(struct reading *reading)
{
    static const struct {
        const char *name;
        unsigned size;
    } spelled[] = {{"basic_string<char,", 1},
                   {"basic_string<char8_t,", 1},
                   {"basic_string<char16_t,", 2},
                   {"basic_string<char32_t,", 4},
                   {"basic_string<wchar_t,", 4}};
    const struct type *string = reading->value->type, *character = type_argument(string, 0).type;
    for (size_t i = 0; i < COUNT_OF(spelled) && !character; i++)
        if (text_starts(type_name(string), spelled[i].name))
            character = type_character_beside(string, spelled[i].size);
    if (type_sort(character) != TYPE_CHARACTER || !type_size(character) || type_size(character) > sizeof(uint32_t))
        reading_judge(reading, CONTENTS_UNKNOWN_LAYOUT);
    return character;
}

struct characters {
    uint64_t address, length, capacity;
};

// A pointer, a length, and then the capacity or the characters themselves.
static struct characters gnu_string(struct reading *reading, uint64_t unit)
{
    enum { INLINE_OFFSET = 2 * WORD_SIZE, INLINE_BYTES = 15 };
    uint64_t start = value_size(reading->value) - 4 * WORD_SIZE; // an allocator's state comes first
    struct characters found = {reading_word_at(reading, start), reading_word_at(reading, start + WORD_SIZE), 0};
    const struct location *location = &reading->value->location;
    if (location->type != LOCATION_MEMORY)
        found.capacity = found.length;
    else if (found.address == location->address + start + INLINE_OFFSET)
        found.capacity = INLINE_BYTES / unit;
    else
        found.capacity = reading_word_at(reading, start + INLINE_OFFSET);
    return found;
}

// Before the C++11 ABI, the length and the capacity lay in front of the characters.
static struct characters old_gnu_string(struct reading *reading)
{
    uint64_t address = reading_word_at(reading, value_size(reading->value) - WORD_SIZE);
    return (struct characters){address, reading_link(reading, address - 3 * WORD_SIZE),
                               reading_link(reading, address - 2 * WORD_SIZE)};
}

// The lowest bit says that it is a capacity, a length and a pointer. Else the first byte has twice the length.
static struct characters llvm_string(struct reading *reading, uint64_t unit)
{
    enum { INLINE_BYTES = 3 * WORD_SIZE - 1 };
    uint64_t first = reading_word_at(reading, 0);
    if (first & 1)
        return (struct characters){reading_word_at(reading, 2 * WORD_SIZE), reading_word_at(reading, WORD_SIZE),
                                   first & ~1ULL};
    if (reading->value->location.type != LOCATION_MEMORY)
        reading_judge(reading, CONTENTS_UNAVAILABLE);
    return (struct characters){reading->value->location.address + unit, (uint8_t)first / 2U, INLINE_BYTES / unit - 1};
}

static void string_read(struct reading *reading)
{
    const struct type *character = character_type(reading);
    if (!value_size(reading->value))
        reading_judge(reading, CONTENTS_UNKNOWN_LAYOUT);
    if (!reading_is_sound(reading))
        return;
    uint64_t unit = type_size(character);
    struct characters found;
    if (reading->is_llvm)
        found = llvm_string(reading, unit);
    else
        found = text_contains(type_qualified_name(reading->value->type), "__cxx11") ? gnu_string(reading, unit)
                                                                                    : old_gnu_string(reading);
    uint32_t terminator = 0;
    if (reading_expect(reading, found.length <= found.capacity) &&
        reading_fetch(reading, found.address + found.length * unit, &terminator, unit) &&
        reading_expect(reading, !terminator))
        reading_add_array(reading, character, found.address, found.length);
}

static void view_read(struct reading *reading)
{
    const struct type *character = character_type(reading);
    reading_add_array(reading, character, reading_word(reading, STRING_VIEW_FIRST),
                      reading_word(reading, "_M_len __size __size_"));
}

static void path_read(struct reading *reading)
{
    struct member text = reading_member(reading, "_M_pathname __pn_");
    reading_add(reading, value_member(reading->target, reading->value, &text));
}

const struct printer text_printers[] = {
    {"std::basic_string", "string", SHAPE_TEXT, string_read},
    {"std::basic_string_view", "string_view", SHAPE_TEXT, view_read},
    {"std::filesystem::path", NULL, SHAPE_WRAPPER, path_read},
    {0},
};

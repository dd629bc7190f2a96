#include "core/runtime/python/repr.h"

#include "core/base/text.h"
#include "core/runtime/python/objects.h"
#include "core/value/scalars.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CHARACTERS_SHOWN = 60, ITEMS_SHOWN = 6, DEPTH_MAX = 3, TEXT_MAX = 160, DIGIT_BITS = 30, DIGITS_MAX = 4 };
enum { CHARACTERS_CONCEALED = 4096, ITEMS_CONCEALED = 32, CONCEALED_OBJECTS_MAX = 256 };
enum { ARRAY_RANK = 1, ARRAY_SHAPE = 2, ARRAY_DTYPE = 5, RANK_MAX = 64 }; // words after the head

struct printing {
    const struct python *python;
    struct secrets *secrets;
    struct buffer out;
    bool is_concealing; // only to remember the strings
    int concealed;
};

struct integer {
    unsigned __int128 magnitude; // if it has at most DIGITS_MAX
    uint64_t digit_count;
    bool is_negative;
};

static bool integer_read(const struct python *python, uint64_t object, struct integer *integer)
{
    uint64_t size = python_body_word(python, object, 0);
    *integer = (struct integer){.digit_count = size >> 3, .is_negative = (size & 3) == 2};
    if (python->minor < 12)
        *integer = (struct integer){.digit_count = (int64_t)size < 0 ? -size : size, .is_negative = (int64_t)size < 0};
    for (uint64_t i = integer->digit_count; integer->digit_count <= DIGITS_MAX && i-- > 0;) {
        uint32_t digit;
        if (!target_read(python->target, object + python->head_size + WORD_SIZE + i * sizeof digit, &digit,
                         sizeof digit) ||
            digit >> DIGIT_BITS)
            return false;
        integer->magnitude = integer->magnitude << DIGIT_BITS | digit;
    }
    return true;
}

static bool integer_print(struct printing *printing, uint64_t object, enum python_sort sort)
{
    const uint64_t split = 1000000000000000000;
    struct integer integer;
    if (!integer_read(printing->python, object, &integer))
        return false;
    uint64_t high = (uint64_t)(integer.magnitude / split), low = (uint64_t)(integer.magnitude % split);
    const char *sign = integer.is_negative ? "-" : "";
    if (sort == PYTHON_BOOL)
        buffer_add(&printing->out, low ? "True" : "False");
    else if (integer.digit_count > DIGITS_MAX)
        buffer_printf(&printing->out, "<int of over %d bits>", DIGITS_MAX * DIGIT_BITS);
    else if (high)
        buffer_printf(&printing->out, "%s%" PRIu64 "%018" PRIu64, sign, high, low);
    else
        buffer_printf(&printing->out, "%s%" PRIu64, sign, low);
    return true;
}

// The fewest digits that give the number back, with an exponent only outside 1e-4 to 1e16.
static void float_print(struct buffer *out, uint64_t bits)
{
    double number;
    memcpy(&number, &bits, sizeof number);
    if (!isfinite(number)) {
        buffer_add(out, isnan(number) ? "nan" : number < 0 ? "-inf" : "inf");
        return;
    }
    int decimals = 0;
    const char *scientific;
    while (strtod(scientific = arena_printf(out->arena, "%.*e", decimals, number), NULL) != number)
        decimals++;
    int exponent = (int)strtol(strchr(scientific, 'e') + 1, NULL, 10);
    if (exponent < -4 || exponent >= 16)
        buffer_add(out, scientific);
    else
        buffer_printf(out, "%.*f", decimals > exponent ? decimals - exponent : 1, number);
}

static void character_print(struct buffer *out, uint32_t character, char quote, bool is_bytes)
{
    static const char escaped[] = "\n\r\t\\", letters[] = "nrt\\";
    const char *known = character && character < 0x80 ? strchr(escaped, (int)character) : NULL;
    if (known || character == (uint32_t)quote)
        buffer_printf(out, "\\%c", known ? letters[known - escaped] : quote);
    else if (character < ' ' || (character >= 0x7f && (is_bytes || character <= 0xa0)))
        buffer_printf(out, "\\x%02x", character);
    else if (character >= 0xd800 && character <= 0xdfff)
        buffer_printf(out, "\\u%04x", character);
    else
        text_add_character(out, character);
}

// A str and its UTF-8 are the same secret.
static const char *text_encoded(struct arena *arena, const struct python_text *text, bool is_bytes)
{
    struct buffer encoded = buffer_in(arena);
    FOR_EACH (character, &text->characters) {
        if (is_bytes && *character)
            buffer_repeat(&encoded, (char)*character, 1);
        else if (*character)
            text_add_character(&encoded, *character);
    }
    return encoded.text;
}

static bool text_print(struct printing *printing, uint64_t object, bool is_bytes)
{
    struct python_text text;
    if (!python_text_read(printing->python, object, printing->is_concealing ? CHARACTERS_CONCEALED : CHARACTERS_SHOWN,
                          &text))
        return false;
    bool has_single = false, has_double = false;
    FOR_EACH (character, &text.characters) {
        has_single |= *character == '\'';
        has_double |= *character == '"';
    }
    char quote = has_single && !has_double ? '"' : '\'';
    struct buffer inside = buffer_in(printing->out.arena);
    FOR_EACH (character, &text.characters)
        character_print(&inside, *character, quote, is_bytes);
    const char *as_in_c = text_quoted(printing->out.arena, text_encoded(printing->out.arena, &text, is_bytes),
                                      text.length > CHARACTERS_SHOWN);
    if (printing->is_concealing)
        secret_remember(printing->secrets, as_in_c);
    else if (string_is_secret(printing->secrets, as_in_c))
        buffer_add(&printing->out, "<masked>");
    else
        buffer_printf(&printing->out, "%s%c%s%c%s", is_bytes ? "b" : "", quote, inside.text, quote,
                      text.length > CHARACTERS_SHOWN ? "..." : "");
    return true;
}

static bool array_print(struct printing *printing, uint64_t array)
{
    const struct python *python = printing->python;
    uint32_t rank = (uint32_t)python_body_word(python, array, ARRAY_RANK);
    uint64_t shape[RANK_MAX], dtype = python_body_word(python, array, ARRAY_DTYPE);
    const char *element = python_type_name(python, python_body_word(python, dtype, 0));
    if (rank > RANK_MAX || !element ||
        (rank &&
         !target_read(python->target, python_body_word(python, array, ARRAY_SHAPE), shape, rank * sizeof *shape)))
        return false;
    buffer_add(&printing->out, "<ndarray shape=(");
    for (uint32_t i = 0; i < rank; i++)
        buffer_printf(&printing->out, "%s%" PRId64, i ? ", " : "", (int64_t)shape[i]);
    buffer_printf(&printing->out, "%s) dtype=%s>", rank == 1 ? "," : "",
                  text_starts(element, "numpy.") ? element + strlen("numpy.") : element);
    return true;
}

static bool object_print(struct printing *printing, uint64_t object, int depth);

static bool is_under_secret_key(struct printing *printing, uint64_t key, uint64_t item)
{
    const struct python *python = printing->python;
    struct python_text text;
    return !printing->is_concealing && python_text_read(python, key, CHARACTERS_SHOWN, &text) &&
           python_secret_note(python, text_encoded(python->arena, &text, python_sort(python, key) == PYTHON_BYTES),
                              item, printing->secrets);
}

// What is not shown of a container may still have copies that are.
static void hidden_items_conceal(struct printing *printing, uint64_t object, enum python_sort sort, int depth)
{
    struct python_objects items;
    uint64_t count;
    if (depth >= DEPTH_MAX || !python_items(printing->python, object, ITEMS_CONCEALED, &items, &count))
        return;
    for (size_t i = 0; i < items.count && printing->concealed++ < CONCEALED_OBJECTS_MAX; i++) {
        uint64_t key = sort == PYTHON_DICT ? items.items[i++] : 0;
        if (printing->is_concealing)
            object_print(printing, items.items[i], depth + 1);
        else if (key)
            is_under_secret_key(printing, key, items.items[i]);
    }
}

static void item_print(struct printing *printing, uint64_t key, uint64_t item, int depth)
{
    if (is_under_secret_key(printing, key, item))
        buffer_add(&printing->out, "<masked>");
    else if (!object_print(printing, item, depth))
        buffer_add(&printing->out, item ? "<unreadable>" : "<unset>");
}

static bool container_print(struct printing *printing, uint64_t object, enum python_sort sort, int depth)
{
    const char *brackets = sort == PYTHON_TUPLE ? "()" : sort == PYTHON_LIST ? "[]" : "{}";
    struct buffer *out = &printing->out;
    struct python_objects items;
    uint64_t count, shown = 0;
    if (!python_items(printing->python, object, depth < DEPTH_MAX ? ITEMS_SHOWN : 0, &items, &count))
        return false;
    hidden_items_conceal(printing, object, sort, depth);
    if (printing->is_concealing)
        return true;
    buffer_repeat(out, brackets[0], 1);
    for (size_t i = 0; i < items.count && out->length < TEXT_MAX; i++, shown++) {
        buffer_add(out, shown ? ", " : "");
        uint64_t key = sort == PYTHON_DICT ? items.items[i++] : 0;
        if (key) {
            item_print(printing, 0, key, depth + 1);
            buffer_add(out, ": ");
        }
        bool is_second_of_pair = sort == PYTHON_TUPLE && count == 2 && i == 1; // such as an HTTP header
        item_print(printing, is_second_of_pair ? items.items[0] : key, items.items[i], depth + 1);
    }
    if (shown < count && shown)
        buffer_printf(out, ", ... %s", text_count(out->arena, count - shown, "more item"));
    else if (shown < count)
        buffer_add(out, "...");
    buffer_printf(out, "%s%c", sort == PYTHON_TUPLE && count == 1 && shown ? "," : "", brackets[1]);
    return true;
}

static bool contents_print(struct printing *printing, uint64_t object, enum python_sort sort, int depth)
{
    switch (sort) {
    case PYTHON_NONE:
        buffer_add(&printing->out, "None");
        return true;
    case PYTHON_BOOL:
    case PYTHON_INT:
        return integer_print(printing, object, sort);
    case PYTHON_FLOAT:
        float_print(&printing->out, python_body_word(printing->python, object, 0));
        return true;
    case PYTHON_STR:
    case PYTHON_BYTES:
        return text_print(printing, object, sort == PYTHON_BYTES);
    case PYTHON_TUPLE:
    case PYTHON_LIST:
    case PYTHON_DICT:
        return container_print(printing, object, sort, depth);
    case PYTHON_ARRAY:
        return array_print(printing, object);
    default:
        return false;
    }
}

static bool object_print(struct printing *printing, uint64_t object, int depth)
{
    const struct python *python = printing->python;
    enum python_sort sort = python_sort(python, object);
    if (sort == PYTHON_INVALID)
        return false;
    const char *class = sort == PYTHON_DEFINITION ? python_type_name(python, object) : NULL;
    if (class)
        buffer_printf(&printing->out, "<class '%s'>", class);
    else if (!contents_print(printing, object, sort, depth))
        buffer_printf(&printing->out, "<%s object>", python_type_name(python, python_type_of(python, object)));
    return true;
}

const char *python_repr(const struct python *python, uint64_t object, struct secrets *secrets)
{
    struct printing printing = {python, secrets, buffer_in(python->arena), false, 0};
    return object_print(&printing, object, 0) ? printing.out.text : NULL;
}

bool python_secret_note(const struct python *python, const char *name, uint64_t object, struct secrets *secrets)
{
    struct integer integer;
    bool is_integer =
        python_sort(python, object) == PYTHON_INT && integer_read(python, object, &integer) && integer.digit_count <= 1;
    int64_t number = is_integer ? (int64_t)integer.magnitude : 0;
    if (!name_is_secret(name, is_integer ? &number : NULL, secrets->words))
        return false;
    object_print(&(struct printing){python, secrets, buffer_in(python->arena), true, 0}, object, 0);
    return true;
}

#include "core/runtime/python/repr.h"

#include "core/base/text.h"
#include "core/privacy/names.h"
#include "core/privacy/quoted.h"
#include "core/runtime/python/attributes.h"
#include "core/runtime/python/literals.h"
#include "core/runtime/python/objects.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHARACTERS_SHOWN = 60,
    ITEMS_SHOWN = 6,
    DEPTH_MAX = 3,
    INSTANCE_DEPTH_MAX = 2,
    TEXT_MAX = 160,
    DIGIT_BITS = 30,
    DIGITS_MAX = 4
};
enum { CHARACTERS_CONCEALED = 4096, ITEMS_CONCEALED = 32, CONCEALED_OBJECTS_MAX = 256 };
enum { ARRAY_RANK = 1, ARRAY_SHAPE = 2, ARRAY_DTYPE = 5, RANK_MAX = 64 }; // words after the head

struct printing {
    const struct python *python;
    struct secrets *secrets;
    uint64_t frame;
    struct buffer out;
    enum secrecy secrecy; // of the strings in what is being written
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
        if (is_bytes || !*character)
            buffer_repeat(&encoded, (char)(*character ? *character : NUL_STAND_IN), 1);
        else
            text_add_character(&encoded, *character);
    }
    return encoded.text;
}

// Tells the privacy pass of a secret, or of those that only show to be such past the cut.
static bool text_conceal(struct printing *printing, uint64_t object, bool is_bytes, bool is_cut)
{
    const struct python *python = printing->python;
    struct python_text text;
    if ((!printing->secrecy && !is_cut) || !python_text_read(python, object, CHARACTERS_CONCEALED, &text) ||
        !text.length)
        return false;
    bool is_masked = printing->secrecy &&
                     !(printing->secrecy == SECRET_IF_INPUT && python_is_literal(python, printing->frame, object));
    (is_masked ? secrets_add : secrets_add_from_text)(printing->secrets, text_encoded(python->arena, &text, is_bytes));
    return is_masked;
}

static bool text_print(struct printing *printing, uint64_t object, bool is_bytes)
{
    struct python_text text;
    if (!python_text_read(printing->python, object, CHARACTERS_SHOWN, &text))
        return false;
    bool is_cut = text.length > CHARACTERS_SHOWN, has_single = false, has_double = false;
    if (text_conceal(printing, object, is_bytes, is_cut)) {
        buffer_add(&printing->out, MASK);
        return true;
    }
    FOR_EACH (character, &text.characters) {
        has_single |= *character == '\'';
        has_double |= *character == '"';
    }
    char quote = has_single && !has_double ? '"' : '\'';
    buffer_printf(&printing->out, "%s%c", is_bytes ? "b" : "", quote);
    FOR_EACH (character, &text.characters)
        character_print(&printing->out, *character, quote, is_bytes);
    buffer_printf(&printing->out, "%c%s", quote, is_cut ? "..." : "");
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

static enum secrecy key_secrecy(const struct printing *printing, uint64_t key)
{
    const struct python *python = printing->python;
    struct python_text text;
    if (!key || !python_text_read(python, key, CHARACTERS_SHOWN, &text))
        return NOT_SECRET;
    return name_secrecy(text_encoded(python->arena, &text, python_sort(python, key) == PYTHON_BYTES),
                        printing->secrets->words);
}

static bool is_wholly_secret(const struct python *python, uint64_t object, enum secrecy secrecy)
{
    struct integer integer;
    enum python_sort sort = secrecy ? python_sort(python, object) : PYTHON_NONE;
    if (sort == PYTHON_INT && integer_read(python, object, &integer))
        return number_is_secret(integer.digit_count <= 1 ? (int64_t)integer.magnitude : INT64_MAX, secrecy);
    return sort != PYTHON_NONE && sort != PYTHON_BOOL && secrecy >= SECRET_UNLESS_SMALL;
}

// Writes it where nobody sees it, so that the privacy pass learns of its secret strings.
static void object_conceal(struct printing *printing, uint64_t object, enum secrecy secrecy, int depth)
{
    struct printing unseen = *printing;
    unseen.out = buffer_in(printing->out.arena);
    unseen.secrecy = secrecy >= SECRET_UNLESS_SMALL ? SECRET_ALWAYS : secrecy;
    if (unseen.concealed++ < CONCEALED_OBJECTS_MAX)
        object_print(&unseen, object, depth);
    printing->concealed = unseen.concealed;
}

// `own` is the secrecy of the name or key that it stands under.
static bool named_print(struct printing *printing, enum secrecy own, uint64_t object, int depth)
{
    if (is_wholly_secret(printing->python, object, own)) {
        object_conceal(printing, object, own, printing->secrecy == SECRET_ALWAYS ? depth : 0);
        buffer_add(&printing->out, MASK);
        return true;
    }
    enum secrecy outer = printing->secrecy;
    printing->secrecy = own > outer ? own : outer;
    bool is_printed = object_print(printing, object, depth);
    printing->secrecy = outer;
    return is_printed;
}

// What is not shown of a container may still have copies that are. `shown` counts keys too.
static void hidden_items_conceal(struct printing *printing, uint64_t object, enum python_sort sort, size_t shown,
                                 int depth)
{
    struct python_objects items;
    uint64_t count;
    if (depth >= DEPTH_MAX || !python_items(printing->python, object, ITEMS_CONCEALED, &items, &count))
        return;
    for (size_t i = shown; i < items.count; i++) {
        enum secrecy own = sort == PYTHON_DICT ? key_secrecy(printing, items.items[i++]) : NOT_SECRET;
        if (own || printing->secrecy)
            object_conceal(printing, items.items[i], own > printing->secrecy ? own : printing->secrecy, depth + 1);
    }
}

static void item_print(struct printing *printing, uint64_t key, uint64_t item, int depth)
{
    if (!named_print(printing, key_secrecy(printing, key), item, depth))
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
    buffer_repeat(out, brackets[0], 1);
    for (size_t i = 0; i < items.count && out->length < TEXT_MAX; i++, shown++) {
        buffer_add(out, shown ? ", " : "");
        uint64_t key = sort == PYTHON_DICT ? items.items[i++] : 0;
        if (key && printing->secrecy != SECRET_ALWAYS) { // a secret dict's keys are only names, such as "user"
            item_print(printing, 0, key, depth + 1);
            buffer_add(out, ": ");
        }
        bool is_second_of_pair = sort == PYTHON_TUPLE && count == 2 && i == 1; // such as an HTTP header
        item_print(printing, is_second_of_pair ? items.items[0] : key, items.items[i], depth + 1);
    }
    if (shown < count)
        hidden_items_conceal(printing, object, sort, shown * (sort == PYTHON_DICT ? 2 : 1), depth);
    if (shown < count && shown)
        buffer_printf(out, ", ... %s", text_count(out->arena, count - shown, "more item"));
    else if (shown < count)
        buffer_add(out, "...");
    buffer_printf(out, "%s%c", sort == PYTHON_TUPLE && count == 1 && shown ? "," : "", brackets[1]);
    return true;
}

// The name may also be that of the class, as of SecretStr, or be another attribute, as of a header.
static enum secrecy attribute_secrecy(const struct printing *printing, uint64_t object,
                                      const struct python_attributes *attributes,
                                      const struct python_attribute *attribute)
{
    const struct python *python = printing->python;
    const struct strings *words = printing->secrets->words;
    enum secrecy secrecy = name_secrecy(attribute->name, words);
    enum secrecy of_class = name_secrecy(python_type_name(python, python_type_of(python, object)), words);
    if (of_class >= SECRET_IF_TEXT && secrecy < SECRET_IF_TEXT)
        secrecy = SECRET_IF_TEXT;
    FOR_EACH (other, attributes) {
        bool names_it = text_equal(attribute->name, "value") && text_among(other->name, "name key");
        if (names_it && key_secrecy(printing, other->object) > secrecy)
            secrecy = key_secrecy(printing, other->object);
    }
    return secrecy;
}

static bool instance_print(struct printing *printing, uint64_t object, int depth)
{
    const struct python *python = printing->python;
    struct buffer *out = &printing->out;
    struct python_attributes attributes =
        depth < DEPTH_MAX ? python_attributes_of(python, object) : (struct python_attributes){0};
    if (!attributes.count)
        return false;
    size_t shown = 0;
    buffer_printf(out, "%s(", python_type_name(python, python_type_of(python, object)));
    FOR_EACH (attribute, &attributes) {
        enum secrecy own = attribute_secrecy(printing, object, &attributes, attribute);
        if (shown < ITEMS_SHOWN && out->length < TEXT_MAX && depth < INSTANCE_DEPTH_MAX) {
            buffer_printf(out, "%s%s=", shown++ ? ", " : "", attribute->name);
            if (!named_print(printing, own, attribute->object, depth + 1))
                buffer_add(out, "<unreadable>");
        } else if (own || printing->secrecy) {
            object_conceal(printing, attribute->object, own > printing->secrecy ? own : printing->secrecy, depth + 1);
        }
    }
    buffer_printf(out, "%s)", shown == attributes.count ? "" : shown ? ", ..." : "...");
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
    case PYTHON_OTHER:
        return instance_print(printing, object, depth);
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

const char *python_repr(const struct python *python, uint64_t frame, const char *name, uint64_t object,
                        struct secrets *secrets)
{
    struct printing printing = {python, secrets, frame, buffer_in(python->arena), NOT_SECRET, 0};
    return named_print(&printing, name_secrecy(name, secrets->words), object, 0) ? printing.out.text : NULL;
}

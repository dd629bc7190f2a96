#include "core/value/scalars.h"

#include "core/base/text.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { WIDE_SIZE = 16 };

const char *text_quoted(struct arena *arena, const char *text, bool is_cut)
{
    const char *escaped = text_replace(arena, text_replace(arena, text, "\\", "\\\\"), "\"", "\\\"");
    return arena_printf(arena, "\"%s\"%s", escaped, is_cut ? "..." : "");
}

static bool character_read(struct target *target, const struct value *first, uint64_t index, uint32_t *code)
{
    uint64_t unit = type_size(first->type);
    struct location location = location_advance(first->location, index * unit);
    *code = 0;
    return unit && unit <= sizeof *code && location_read(target, &location, code, unit);
}

// UTF-16 takes two units for a character beyond the first 65,536. Returns how many were joined to `code`.
static uint64_t surrogate_join(struct target *target, const struct value *first, uint64_t next, uint32_t *code)
{
    enum { HIGH = 0xd800, LOW = 0xdc00, SPAN = 0x400, FIRST_JOINED = 0x10000 };
    uint32_t low;
    if (type_size(first->type) != 2 || *code - HIGH >= SPAN || !character_read(target, first, next, &low) ||
        low - LOW >= SPAN)
        return 0;
    *code = FIRST_JOINED + (*code - HIGH) * SPAN + (low - LOW);
    return 1;
}

static void character_add(struct buffer *out, uint32_t code, bool is_byte)
{
    if (code == '"' || code == '\\')
        buffer_add(out, "\\");
    if (!code)
        buffer_add(out, "\\x00");
    else if (is_byte)
        buffer_repeat(out, (char)code, 1);
    else
        text_add_character(out, code);
}

bool string_format(struct buffer *out, struct target *target, const struct value *first, uint64_t count,
                   enum string_end end, uint64_t limit)
{
    uint32_t code;
    if (count && !character_read(target, first, 0, &code))
        return false;
    bool is_cut = false;
    buffer_add(out, "\"");
    for (uint64_t i = 0; i < count; i++) {
        bool is_readable = character_read(target, first, i, &code);
        if (is_readable && !code && end == ENDS_AT_NUL)
            break;
        is_cut = !is_readable || i >= limit;
        if (is_cut)
            break;
        if (i + 1 < count)
            i += surrogate_join(target, first, i + 1, &code);
        character_add(out, code, type_size(first->type) == 1);
    }
    buffer_add(out, is_cut ? "\"..." : "\"");
    return true;
}

static long double half_read(uint16_t bits)
{
    enum { FRACTION_BITS = 10, ONE = 1 << FRACTION_BITS, EXPONENT_MAX = 31, BIAS = 15 + FRACTION_BITS };
    int exponent = bits >> FRACTION_BITS & EXPONENT_MAX, fraction = bits % ONE;
    long double size = exponent ? ldexpl(ONE + fraction, exponent - BIAS) : ldexpl(fraction, 1 - BIAS);
    if (exponent == EXPONENT_MAX)
        size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

// Formats of one size differ only by name, so one with an unknown name is not read.
static bool real_read(struct target *target, const struct value *value, uint64_t size, long double *real)
{
    union {
        uint16_t half;
        float single;
        double twice;
        uint8_t bytes[WIDE_SIZE];
    } stored = {.bytes = {0}};
    const char *name = type_name(value->type);
    bool is_padded = size == WIDE_SIZE && !text_contains(name, "128");
    if (size > sizeof stored || !value_read(target, value, &stored, is_padded ? LONG_DOUBLE_BYTES : size))
        return false;
    if (size == sizeof stored.single || size == sizeof stored.twice)
        *real = size == sizeof stored.single ? stored.single : stored.twice;
    else if (size == sizeof stored.half && (text_contains(name, "Float16") || text_equal(name, "__fp16")))
        *real = half_read(stored.half);
    else if (size == WIDE_SIZE &&
             (text_contains(name, "128") || text_contains(name, "long double") || text_contains(name, "64x")))
        *real = architecture.wide_float_read(stored.bytes, text_contains(name, "128"));
    else
        return false;
    return true;
}

static bool reads_back(const char *text, long double real, uint64_t size)
{
    if (size <= sizeof(float))
        return strtof(text, NULL) == real;
    return size == sizeof(double) ? strtod(text, NULL) == real : strtold(text, NULL) == real;
}

// With the fewest digits that still say which number it is.
static const char *real_text(struct arena *arena, long double real, uint64_t size)
{
    int digits = size <= sizeof(float) ? FLT_DIG : DBL_DIG;
    const char *text = arena_printf(arena, "%.*Lg", digits, real);
    while (!reads_back(text, real, size) && digits < DECIMAL_DIG)
        text = arena_printf(arena, "%.*Lg", ++digits, real);
    return text;
}

static bool real_format(struct buffer *out, struct target *target, const struct value *value)
{
    long double real;
    if (!real_read(target, value, value_size(value), &real))
        return false;
    buffer_add(out, real_text(out->arena, real, value_size(value)));
    return true;
}

static bool complex_format(struct buffer *out, struct target *target, const struct value *value)
{
    uint64_t size = value_size(value) / 2;
    struct value second = value_part(target, value, value->type, size);
    long double real, imaginary;
    if (!real_read(target, value, size, &real) || !real_read(target, &second, size, &imaginary))
        return false;
    buffer_printf(out, "%s + %si", real_text(out->arena, real, size), real_text(out->arena, imaginary, size));
    return true;
}

static bool wide_integer_format(struct buffer *out, struct target *target, const struct value *value)
{
    unsigned __int128 number;
    if (!value_read(target, value, &number, sizeof number))
        return false;
    bool is_negative = type_is_signed(value->type) && (__int128)number < 0;
    number = is_negative ? -number : number;
    char digits[sizeof "340282366920938463463374607431768211455"] = "", *first = digits + sizeof digits - 1;
    do
        *--first = (char)('0' + (int)(number % 10));
    while (number /= 10);
    buffer_printf(out, "%s%s", is_negative ? "-" : "", first);
    return true;
}

static bool integer_format(struct buffer *out, struct target *target, const struct value *value)
{
    uint64_t number;
    if (!value_number(target, value, &number))
        return false;
    enum type_sort sort = type_sort(value->type);
    const char *enumerator = type_enumerator(value->type, number);
    if (enumerator)
        buffer_add(out, enumerator);
    else if (sort == TYPE_BOOLEAN && number <= 1)
        buffer_add(out, number ? "true" : "false");
    else
        buffer_printf(out, type_is_signed(value->type) ? "%" PRId64 : "%" PRIu64, number);
    if (sort == TYPE_CHARACTER && number >= ' ' && number <= '~')
        buffer_printf(out, " '%c'", (int)number);
    return true;
}

bool number_format(struct buffer *out, struct target *target, const struct value *value)
{
    if (type_sort(value->type) == TYPE_FLOAT)
        return real_format(out, target, value);
    if (type_sort(value->type) == TYPE_COMPLEX)
        return complex_format(out, target, value);
    if (type_sort(value->type) == TYPE_INTEGER && value_size(value) == WIDE_SIZE && !value->bit_size)
        return wide_integer_format(out, target, value);
    return integer_format(out, target, value);
}

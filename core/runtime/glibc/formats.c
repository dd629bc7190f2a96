#include "core/runtime/glibc/formats.h"

#include "core/base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { STRING_ARGUMENT_MAX = 4096, WIDTH_MAX = 64 };

int libc_format_position(const char *function)
{
    static const char *const by_position[] = {"printf scanf", "fprintf dprintf sprintf asprintf fscanf sscanf",
                                              "snprintf"};
    for (size_t i = 0; i < COUNT_OF(by_position); i++)
        if (text_among(function, by_position[i]))
            return (int)i;
    return -1;
}

bool libc_format_is_scanned(const char *function)
{
    return text_ends(function, "scanf");
}

// Past its last letter, or NULL for one that is not understood, such as one with a position of its own.
static const char *conversion_end(const char *percent, bool is_scanned)
{
    const char *letter =
        percent + 1 + strspn(percent + 1, is_scanned ? "*'0123456789mhlLqjzt" : "*'0123456789#-+ .hlLqjzt");
    if (is_scanned && *letter == '[') {
        const char *first = letter + 1 + (letter[1] == '^');
        letter = *first ? strchr(first + 1, ']') : NULL;
        return letter ? letter + 1 : NULL;
    }
    return *letter && strchr("%diouxXeEfFgGaAcspnm", *letter) ? letter + 1 : NULL;
}

struct conversions format_pointer_conversions(struct arena *arena, const char *format, bool is_scanned, int first)
{
    struct conversions conversions = {0};
    int position = first;
    for (const char *end = format, *at; (at = strchr(end, '%')) && (end = conversion_end(at, is_scanned));) {
        const char *text = arena_strndup(arena, at, (size_t)(end - at));
        char letter = end[-1];
        if (letter == '%' || letter == 'm' || (is_scanned && at[1] == '*'))
            continue;
        if (!is_scanned && strchr(text, 'L')) // it goes on the stack, and moves what follows it there
            break;
        for (const char *star = text; !is_scanned && (star = strchr(star, '*')); star++)
            position++;
        if (is_scanned || letter == 's' || letter == 'n')
            VECTOR_PUSH(arena, &conversions, {position, text});
        position += is_scanned || !strchr("eEfFgGaA", letter);
    }
    return conversions;
}

// Of the flags, only zeros in front are kept. `conversion` starts with its percent sign.
static const char *number_convert(struct arena *arena, const char *conversion, uint64_t word)
{
    char letter = conversion[strlen(conversion) - 1];
    size_t size = text_contains(conversion, "hh") ? 1 : strchr(conversion, 'h') ? 2 : 4;
    size = strpbrk(conversion, "lqjzt") ? WORD_SIZE : size;
    long zeros = conversion[1] == '0' ? strtol(conversion + 1, NULL, 10) : 0;
    int width = zeros > 0 && zeros < WIDTH_MAX ? (int)zeros : 0;
    uint64_t number = number_truncate(word, size);
    const char *prefix = strchr(conversion, '#') && number ? (letter == 'o' ? "0" : "0x") : "";
    switch (letter) {
    case 'c':
        return arena_printf(arena, "%c", (char)word);
    case 'p':
        return word ? arena_printf(arena, "%#" PRIx64, word) : "(nil)";
    case 'o':
        return arena_printf(arena, "%s%0*" PRIo64, prefix, width, number);
    case 'x':
        return arena_printf(arena, "%s%0*" PRIx64, prefix, width, number);
    case 'X':
        return arena_printf(arena, "%s%0*" PRIX64, prefix, width, number);
    case 'u':
        return arena_printf(arena, "%0*" PRIu64, width, number);
    default:
        return arena_printf(arena, "%0*" PRId64, width, number_sign_extend(word, size));
    }
}

// `star` is the argument before its own.
static const char *string_convert(struct arena *arena, struct target *target, const char *conversion, uint64_t address,
                                  uint64_t star)
{
    const char *dot = strchr(conversion, '.');
    long limit = !dot ? -1 : dot[1] == '*' ? (int)star : strtol(dot + 1, NULL, 10);
    if (!limit)
        return "";
    return target_string(target, arena, address,
                         limit > 0 && limit < STRING_ARGUMENT_MAX ? (size_t)limit : STRING_ARGUMENT_MAX);
}

const char *format_expand(struct arena *arena, struct target *target, const char *format,
                          const struct format_arguments *arguments)
{
    struct buffer out = buffer_in(arena);
    size_t next = 0;
    for (const char *at, *end; (at = strchr(format, '%')) && (end = conversion_end(at, false)); format = end) {
        const char *conversion = arena_strndup(arena, at, (size_t)(end - at)), *text = end[-1] == '%' ? "%" : NULL;
        for (const char *star = conversion; (star = strchr(star, '*')); star++)
            next++;
        bool takes_word = strchr("diouxXcspn", end[-1]), is_known = takes_word && next < arguments->count;
        if (is_known && end[-1] == 's' && end[-2] != 'l')
            text = string_convert(arena, target, conversion, arguments->items[next], arguments->items[next - !!next]);
        else if (is_known && end[-1] != 's' && end[-1] != 'n')
            text = number_convert(arena, conversion, arguments->items[next]);
        next += takes_word;
        buffer_printf(&out, "%.*s%s", (int)(at - format), format, text ? text : conversion);
    }
    buffer_add(&out, format);
    return out.text;
}

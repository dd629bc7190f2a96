#include "core/base/text.h"

#include <ctype.h>
#include <limits.h>
#include <locale.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

enum { LAST_CODE_POINT = 0x10ffff, WORD_MAX = 64 };

bool text_equal(const char *left, const char *right)
{
    return left && right ? strcmp(left, right) == 0 : left == right;
}

bool text_is_lower_hex(const char *text)
{
    return text && !text[strspn(text, "0123456789abcdef")];
}

const char *text_after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return text && strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool text_starts(const char *text, const char *prefix)
{
    return text_after(text, prefix) != NULL;
}

bool text_starts_any(const char *text, const char *const *prefixes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_starts(text, prefixes[i]))
            return true;
    return false;
}

bool text_ends(const char *text, const char *suffix)
{
    return text && strlen(text) >= strlen(suffix) && strcmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

bool text_contains(const char *text, const char *part)
{
    return text && strstr(text, part);
}

bool text_among(const char *text, const char *words)
{
    size_t length = text ? strlen(text) : 0;
    for (const char *at = words; length && (at = strchr(at, *text)); at++)
        if ((at == words || at[-1] == ' ') && strncmp(at, text, length) == 0 && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

size_t byte_order_mark_size(const char *text)
{
    static const char mark[] = "\xef\xbb\xbf";
    return text_starts(text, mark) ? strlen(mark) : 0;
}

bool is_identifier_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || (byte & 0x80);
}

const char *text_word(const char *text, const char *word)
{
    for (const char *at = text; at && *word && (at = strstr(at, word)); at++)
        if ((at == text || !is_identifier_byte(at[-1])) && !is_identifier_byte(at[strlen(word)]))
            return at;
    return NULL;
}

char *text_trim(struct arena *arena, const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    return arena_strndup(arena, text, length);
}

char *text_replace(struct arena *arena, const char *text, const char *from, const char *to)
{
    if (!strstr(text, from))
        return arena_strdup(arena, text);
    struct buffer result = buffer_in(arena);
    for (const char *found; (found = strstr(text, from)); text = found + strlen(from)) {
        buffer_add_bytes(&result, text, (size_t)(found - text));
        buffer_add(&result, to);
    }
    buffer_add(&result, text);
    return result.text;
}

const char *text_shorten(struct arena *arena, const char *text, size_t limit)
{
    if (strnlen(text, limit + 1) <= limit)
        return text;
    limit -= strlen("...");
    while (limit && (text[limit] & 0xc0) == 0x80)
        limit--;
    return arena_printf(arena, "%.*s...", (int)limit, text);
}

static void locale_prepare(void)
{
    static bool has_locale;
    if (!has_locale)
        has_locale = setlocale(LC_CTYPE, "C.UTF-8");
}

// Returns the size of the character at `text`, or 0 if it is not UTF-8.
static size_t character_read(const char *text, wchar_t *character)
{
    *character = (unsigned char)*text;
    if (*character < 0x80)
        return 1;
    locale_prepare();
    size_t size = mbrtowc(character, text, strnlen(text, 4), &(mbstate_t){0});
    return size <= 4 && *character <= LAST_CODE_POINT ? size : 0;
}

static bool character_is_printable(wchar_t character)
{
    bool turns_direction = (character >= 0x202a && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
    return iswprint((wint_t)character) && !turns_direction && character != 0xfffd;
}

static void escape_add(struct buffer *out, wchar_t character, size_t size)
{
    static const char controls[] = "\n\r\t", letters[] = "nrt";
    const char *named = character < ' ' ? strchr(controls, (int)character) : NULL;
    if (named)
        buffer_printf(out, "\\%c", letters[named - controls]);
    else
        buffer_printf(out, size > 1 ? "\\u%04x" : "\\x%02x", (unsigned)character);
}

static const char *text_escape(struct arena *arena, const char *text, bool printable_only)
{
    const char *at = text;
    while (*at >= ' ' && *at <= '~' && *at != '#')
        at++;
    if (!*at)
        return text;
    struct buffer out = buffer_in(arena);
    for (at = text; *at;) {
        wchar_t character;
        size_t size = character_read(at, &character);
        if (!size)
            escape_add(&out, (unsigned char)*at, size = 1);
        else if (printable_only && !character_is_printable(character))
            escape_add(&out, character, size);
        else
            buffer_add_bytes(&out, at, size);
        at += size;
    }
    return printable_only ? text_replace(arena, out.text, "##[", "#\\x23[") : out.text;
}

const char *text_valid(struct arena *arena, const char *text)
{
    return text_escape(arena, text, false);
}

const char *text_printable(struct arena *arena, const char *text)
{
    return text_escape(arena, text, true);
}

void text_add_character(struct buffer *out, uint32_t code)
{
    char bytes[MB_LEN_MAX];
    locale_prepare();
    size_t size = code <= LAST_CODE_POINT ? wcrtomb(bytes, (wchar_t)code, &(mbstate_t){0}) : SIZE_MAX;
    if (size == SIZE_MAX)
        buffer_printf(out, "\\x%x", code);
    else
        buffer_add_bytes(out, bytes, size);
}

static size_t character_width(const char *text, size_t *size)
{
    wchar_t character;
    size_t read = character_read(text, &character);
    int columns = read > 1 ? wcwidth(character) : 1;
    *size = read ? read : 1;
    return columns < 0 ? 1 : (size_t)columns;
}

size_t text_width(const char *text)
{
    size_t width = 0;
    for (size_t size; *text; text += size)
        width += character_width(text, &size);
    return width;
}

const char *text_cut(struct arena *arena, const char *text, size_t columns)
{
    const char *end = text;
    for (size_t width = 0, size; *end; end += size) {
        size_t own = character_width(end, &size);
        if ((width += own) > columns)
            break;
    }
    return arena_strndup(arena, text, (size_t)(end - text));
}

const char *text_fit(struct arena *arena, const char *text, size_t columns)
{
    if (text_width(text) <= columns)
        return text;
    return arena_printf(arena, "%s...", text_cut(arena, text, columns > strlen("...") ? columns - strlen("...") : 0));
}

const char *name_without_arguments(struct arena *arena, const char *name)
{
    char *plain = arena_alloc(arena, strlen(name) + 1), *end = plain;
    int depth = 0;
    for (const char *at = name; *at; at++) {
        bool opens =
            *at == '<' && (depth || (at > name && !text_ends(plain, "operator") && !text_ends(plain, "operator<")));
        if (!opens && !depth)
            *end++ = *at;
        depth += opens - (depth && *at == '>');
    }
    return plain;
}

const char *text_count(struct arena *arena, unsigned long long count, const char *noun)
{
    const char *rest = arena_printf(arena, " %s%s", noun, count == 1 ? "" : text_ends(noun, "sh") ? "es" : "s");
    for (; count >= 1000; count /= 1000)
        rest = arena_printf(arena, ",%03llu%s", count % 1000, rest);
    return arena_printf(arena, "%llu%s", count, rest);
}

static size_t edit_distance(const char *left, const char *right)
{
    size_t length = strnlen(right, WORD_MAX), row[WORD_MAX + 1];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; left[i] && i < WORD_MAX; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < length; j++) {
            size_t changed = diagonal + (left[i] != right[j]), gapped = (row[j] < row[j + 1] ? row[j] : row[j + 1]) + 1;
            diagonal = row[j + 1];
            row[j + 1] = changed < gapped ? changed : gapped;
        }
    }
    return row[length];
}

const char *text_nearest(const char *text, const char *const *words, size_t count)
{
    const char *nearest = NULL;
    size_t least = (size_t)-1;
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(text, words[i]);
        if (distance < least) {
            least = distance;
            nearest = words[i];
        }
    }
    return nearest;
}

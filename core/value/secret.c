#include "core/value/secret.h"

#include "core/base/text.h"

#include <ctype.h>
#include <string.h>

// A shorter secret must be a whole word of the name: a monkey is no key.
enum { LONG_SECRET = 6, SMALL_INTEGER = 1000 };
// Shorter strings, and shorter parts of them, are alike by chance too often.
enum { SAME_STRING_MIN = 4, SAME_PART_MIN = 8, REMEMBERED_MAX = 256 };

static bool is_word_boundary(const char *at)
{
    return isupper((unsigned char)*at) && islower((unsigned char)at[-1]);
}

static bool name_holds(const char *name, const char *secret)
{
    size_t length = strlen(secret);
    for (const char *at = name; length && (at = strcasestr(at, secret)); at++) {
        const char *after = at + length + (at[length] == 's');
        bool starts_word = at == name || !isalpha((unsigned char)at[-1]) || is_word_boundary(at);
        bool ends_word = !isalpha((unsigned char)*after) || is_word_boundary(after);
        if (length >= LONG_SECRET || (starts_word && ends_word))
            return true;
    }
    return false;
}

bool name_is_secret(const char *name, const int64_t *integer, const struct strings *words)
{
    bool is_small = integer && *integer > -SMALL_INTEGER && *integer < SMALL_INTEGER;
    FOR_EACH (word, words)
        if (name_holds(name, *word) && !(text_among(*word, "key token") && is_small))
            return true;
    return false;
}

bool value_is_secret(struct target *target, const char *name, const struct value *value, const struct secrets *secrets)
{
    uint64_t number;
    if (!name_is_secret(name, NULL, secrets->words))
        return false;
    if (value_is_pointer(value) || !value->type || !value_number(target, value, &number))
        return true;
    int64_t integer = type_enumerator(value->type, number) ? 0 : (int64_t)number;
    return name_is_secret(name, &integer, secrets->words);
}

static size_t unquoted_length(const char *quoted)
{
    return (size_t)(strrchr(quoted, '"') - quoted) - 1;
}

void secret_remember(struct secrets *secrets, const char *quoted)
{
    if (unquoted_length(quoted) >= SAME_STRING_MIN && secrets->strings.count < REMEMBERED_MAX)
        strings_add_once(secrets->arena, &secrets->strings,
                         arena_strndup(secrets->arena, quoted + 1, unquoted_length(quoted)));
}

static bool ends_with_start_of(const char *string, size_t length, const char *secret)
{
    for (size_t size = SAME_STRING_MIN; size <= length; size++)
        if (strncmp(string + length - size, secret, size) == 0)
            return true;
    return false;
}

bool string_is_secret(const struct secrets *secrets, const char *quoted)
{
    const char *string = quoted + 1;
    size_t length = unquoted_length(quoted);
    FOR_EACH (secret, &secrets->strings) {
        if (text_ends(quoted, "...") && ends_with_start_of(string, length, *secret))
            return true;
        size_t secret_length = strlen(*secret);
        bool may_match = length == secret_length || (length >= SAME_PART_MIN && secret_length >= SAME_PART_MIN);
        if (may_match &&
            (memmem(string, length, *secret, secret_length) || memmem(*secret, secret_length, string, length)))
            return true;
    }
    return false;
}

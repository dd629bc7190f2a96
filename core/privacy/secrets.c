#include "core/privacy/secrets.h"

#include "core/base/text.h"
#include "core/privacy/names.h"
#include "core/privacy/shapes.h"

#include <string.h>

// Shorter texts are alike by chance too often. A secret is found by its first START bytes, and a part of one by its
// windows: every WINDOW bytes in a row.
enum { START = 4, WINDOW = 8, LONG_PART = 16 };
enum { SETTING_DIGITS_MAX = 5 };

static uint64_t bytes_key(const char *bytes, size_t size)
{
    uint64_t key = 0;
    memcpy(&key, bytes, size);
    return key;
}

void secrets_add(struct secrets *secrets, const char *secret)
{
    struct arena *arena = secrets->arena;
    if (text_starts(secret, "-----")) { // PEM's frame is the same for everyone
        secrets_add_from_text(secrets, secret);
        return;
    }
    size_t length = strlen(secret);
    while (length && strchr(SPACES, secret[length - 1])) // as read from a file, with its newline
        length--;
    if (length < START || text_contains(secret, MASK) || text_equal(secret, secrets->folder) ||
        span_is_placeholder((struct span){secret, secret + length}))
        return;
    char *kept = arena_strndup(arena, secret, length);
    void **slot = table_text_slot(arena, &secrets->known, kept);
    if (*slot)
        return;
    *slot = kept;
    slot = table_slot(arena, &secrets->by_start, bytes_key(kept, START));
    struct strings *alike = *slot = *slot ? *slot : ARENA_NEW(arena, struct strings);
    VECTOR_PUSH(arena, alike, kept);
    for (size_t at = 0; at + WINDOW <= length; at++)
        *table_slot(arena, &secrets->windows, bytes_key(kept + at, WINDOW)) = kept;
}

void secrets_add_spans(struct secrets *secrets, const struct spans *spans)
{
    FOR_EACH (span, spans) {
        char *secret = span_text(secrets->arena, *span);
        secrets_add(secrets, secret);
        // It may have taken in the rest of a sentence.
        struct span first = {secret, secret + strcspn(secret, SPACES)};
        while (first.end > secret && strchr(",.;:)", first.end[-1]))
            first.end--;
        if (!span_is_plain_word(first))
            secrets_add(secrets, span_text(secrets->arena, first));
    }
}

void secrets_add_from_text(struct secrets *secrets, const char *text)
{
    struct spans found = {0};
    shapes_find(&(struct shape_search){secrets->arena, .words = secrets->words}, text, false, &found);
    secrets_add_spans(secrets, &found);
}

// Such as SSH_AUTH_SOCK, or our own FAULTLINE_SECRET.
static bool only_points_at_secret(const char *name)
{
    return text_among(strrchr(name, '_'), "_FILE _PATH _DIR _SOCK") || text_starts(name, "FAULTLINE_");
}

// Such as AUTH_MODE=basic or TOKEN_TTL=3600: the name's last word tells what the value is, and that is everyday text.
static bool only_describes_secret(const struct secrets *secrets, const char *name, const char *value)
{
    const char *last_word = strrchr(name, '_');
    if (!last_word || name_secrecy(last_word, secrets->words) || strcasestr(name, "pass") || strcasestr(name, "secret"))
        return false;
    size_t digits = strspn(value, "0123456789");
    return digits ? !value[digits] && digits <= SETTING_DIGITS_MAX
                  : span_is_plain_name((struct span){value, strchr(value, '\0')});
}

void secrets_add_from_environment(struct secrets *secrets, const struct strings *entries)
{
    FOR_EACH (entry, entries) {
        const char *sign = strchr(*entry, '=');
        const char *name = sign ? span_text(secrets->arena, (struct span){*entry, sign}) : NULL;
        if (!name || text_equal(name, "LS_COLORS")) // long, and has "*.key=01;35"
            continue;
        if (name_secrecy(name, secrets->words) && !only_points_at_secret(name) &&
            !only_describes_secret(secrets, name, sign + 1))
            secrets_add(secrets, sign + 1);
        secrets_add_from_text(secrets, sign + 1);
    }
}

// How much of the text at `at` is a copy of the secret, or 0.
static size_t copy_length(const char *text, const char *at, const char *secret, bool is_cut)
{
    size_t same = 0;
    while (secret[same] && secret[same] == at[same])
        same++;
    if (secret[same])
        return !at[same] && (is_cut || same >= WINDOW) ? same : 0;
    bool stands_alone = (at == text || !is_identifier_byte(at[-1])) && !is_identifier_byte(at[same]);
    return same >= WINDOW || stands_alone ? same : 0;
}

static void whole_copies_find(const struct secrets *secrets, struct span text, bool is_cut, struct spans *found)
{
    for (const char *at = text.start; text.end - at >= START;) {
        const struct strings *alike = table_find(&secrets->by_start, bytes_key(at, START));
        size_t longest = 0;
        for (size_t i = 0; alike && i < alike->count; i++) {
            size_t length = copy_length(text.start, at, alike->items[i], is_cut);
            longest = length > longest ? length : longest;
        }
        if (longest)
            VECTOR_PUSH(secrets->arena, found, {at, at + longest});
        at += longest ? longest : 1;
    }
}

static void parts_find(const struct secrets *secrets, struct span text, struct spans *found)
{
    for (const char *at = text.start; text.end - at >= WINDOW; at++) {
        const char *start = at;
        while (text.end - at >= WINDOW && table_find(&secrets->windows, bytes_key(at, WINDOW)))
            at++;
        struct span part = {start, at > start ? at - 1 + WINDOW : start};
        if (span_length(part) >= LONG_PART || span_length(part) == span_length(text))
            VECTOR_PUSH(secrets->arena, found, part);
    }
}

void secrets_find_copies(const struct secrets *secrets, const char *text, bool is_cut, struct spans *found)
{
    if (!secrets->known.count)
        return;
    struct span whole = {text, strchr(text, '\0')};
    whole_copies_find(secrets, whole, is_cut, found);
    parts_find(secrets, whole, found);
}

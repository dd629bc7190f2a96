// An argument may be a whole command, a connection string or a URL, so each is searched all through.
#include "core/inspect/arguments.h"

#include "core/base/text.h"
#include "core/value/secret.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    USER_NAME_MAX = 19, // a longer one in a URL, with no password, is a token
    NAME_BYTES_MAX = 200,
    PASSWORD_BYTES_MAX = 4096,
    PLAIN_WORD_MIN = 8,
};

#define SPACES " \t\n"

struct masking {
    struct arena *arena;
    const struct strings *words;
    struct strings removed;
};

// A part of an argument. It is empty if there is none.
struct span {
    const char *start, *end;
};

static bool is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || (byte && strchr("_.-", byte));
}

static const char *name_end(const char *name)
{
    while (is_name_byte(*name))
        name++;
    return name;
}

// Options shorten "password" in ways that would catch too many variables: --pass, -storepass, --pwd.
static bool names_secret(const struct masking *masking, struct span name, const int64_t *integer)
{
    SCOPED_ARENA(arena);
    const char *start = name.end - name.start > NAME_BYTES_MAX ? name.end - NAME_BYTES_MAX : name.start;
    char *word = arena_strndup(arena, start, (size_t)(name.end - start));
    if (name_is_secret(word, integer, masking->words))
        return true;
    for (char *at = word; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    bool is_short_form = (text_ends(word, "pass") && !text_ends(word, "bypass")) ||
                         (text_ends(word, "pwd") && !text_equal(word, "oldpwd"));
    return is_short_form && strings_contain(masking->words, "password");
}

// Under a secret's name. It is empty for the likes of "--key 3", where the whole value is a small integer.
static struct span secret_of(const struct masking *masking, struct span name, struct span value)
{
    char *end;
    int64_t number = strtoll(value.start, &end, 10);
    return end != value.end || names_secret(masking, name, &number) ? value : (struct span){0};
}

// Up to its closing quote, or else to one of `stops`. A backslash keeps the next byte from ending it.
static struct span value_span(const char *value, const char *stops)
{
    bool is_quoted = *value == '"' || *value == '\'';
    const char *start = value + is_quoted, *end = start;
    while (*end && (is_quoted ? *end != *value : !strchr(stops, *end)))
        end += *end == '\\' && end[1] ? 2 : 1;
    return (struct span){start, end};
}

// `authority` follows the "://". A user's name may hold an at sign, and a password a slash too, as they were typed.
static struct span url_secret(const char *authority)
{
    const char *colon = authority + strcspn(authority, SPACES "\":/");
    const char *last_at_sign = memrchr(colon, '@', strnlen(colon, PASSWORD_BYTES_MAX)), *end = colon;
    while (last_at_sign && end <= last_at_sign && !strchr(SPACES "\"", *end))
        end++;
    const char *user_end = memchr(authority, '@', (size_t)(colon - authority));
    size_t digits = *colon == ':' ? strspn(colon + 1, "0123456789") : 0;
    bool is_port = digits && strchr("/?#", colon[1 + digits]);
    const char *at_sign =
        *colon == ':' && *authority != '[' && !is_port ? memrchr(colon, '@', (size_t)(end - colon)) : NULL;
    if (at_sign)
        return (struct span){colon + 1, at_sign};
    return user_end && user_end - authority > USER_NAME_MAX ? (struct span){authority, user_end} : (struct span){0};
}

// Go's MySQL driver has no scheme: "user:password@tcp(host)/name".
static struct span source_name_secret(const char *colon)
{
    const char *end = *colon == ':' ? memmem(colon, strnlen(colon, NAME_BYTES_MAX), "@tcp(", strlen("@tcp(")) : NULL;
    return end ? (struct span){colon + 1, end} : (struct span){0};
}

// Where the value starts in "name=value", "name: value", "'name' : value" or "[name]=value". Else NULL.
static const char *assigned_value(struct span name)
{
    const char *sign = name.end + (*name.end && strchr("\"']", *name.end));
    const char *spaced = sign + strspn(sign, " ");
    if ((*spaced != '=' && *spaced != ':') || text_starts(spaced, "::"))
        return NULL;
    return spaced + 1 + (spaced > sign || *spaced == ':' ? strspn(spaced + 1, " ") : 0);
}

// The value ends as the text around it says: a query's at "&", a connection string's at ";", and a header's with its
// line.
static struct span assigned_span(const char *argument, struct span name, const char *value, bool is_in_query)
{
    bool is_quoted_name = *name.end == '"' || *name.end == '\'';
    if (name.start == argument || *value == '[' || *value == '{')
        return (struct span){value, strchr(value, '\0')};
    if (is_quoted_name)
        return value_span(value, SPACES ",}");
    if (*name.end == ':')
        return value_span(value, "\n\"'");
    if (name.start[-1] == ';')
        return value_span(value, ";");
    return value_span(value, is_in_query ? SPACES "&" : SPACES);
}

static struct span secret_after(const struct masking *masking, const char *argument, struct span name, bool is_in_query)
{
    if (text_starts(name.end, "://"))
        return url_secret(name.end + strlen("://"));
    const char *value = assigned_value(name), *next = name.end + strspn(name.end, SPACES);
    if (value && names_secret(masking, name, NULL))
        return secret_of(masking, name, assigned_span(argument, name, value, is_in_query));
    if (*name.start == '-' && next > name.end && !text_starts(next, "--") && names_secret(masking, name, NULL))
        return secret_of(masking, name, value_span(next, name.start == argument ? "" : SPACES));
    return source_name_secret(name.end);
}

static void secret_replace(struct masking *masking, struct span secret, struct buffer *out)
{
    VECTOR_PUSH(masking->arena, &masking->removed,
                arena_strndup(masking->arena, secret.start, (size_t)(secret.end - secret.start)));
    buffer_add(out, MASK);
}

static const char *argument_mask(struct masking *masking, const char *argument)
{
    struct buffer out = buffer_in(masking->arena);
    const char *copied = argument;
    bool is_in_query = false;
    for (const char *at = argument; *at;) {
        struct span name = {at, name_end(at)};
        struct span secret = name.end > at ? secret_after(masking, argument, name, is_in_query) : (struct span){0};
        is_in_query = *at == '?' || (is_in_query && !strchr(SPACES, *at));
        at = name.end > at ? name.end : at + 1;
        if (secret.start == secret.end)
            continue;
        buffer_add_bytes(&out, copied, (size_t)(secret.start - copied));
        secret_replace(masking, secret, &out);
        at = copied = secret.end;
    }
    if (copied != argument) // a copy of the whole may be cut short within the secret
        VECTOR_PUSH(masking->arena, &masking->removed, argument);
    buffer_add(&out, copied);
    return out.text;
}

// It may be a switch that takes no value, so another long option is left as it is. A plain word counts only if it is
// one of the longer secrets itself, as in "config set requirepass x".
static bool is_secret_options_value(const struct masking *masking, const char *option, const char *word)
{
    struct span name = {option, name_end(option)};
    bool is_name = *option == '-' || (strlen(option) >= PLAIN_WORD_MIN && strings_contain(masking->words, option));
    return is_name && !*name.end && *word && !text_starts(word, "--") && names_secret(masking, name, NULL) &&
           secret_of(masking, name, (struct span){word, strchr(word, '\0')}).start;
}

struct strings arguments_mask(struct report *report, const struct strings *words)
{
    struct masking masking = {report->arena, words, {0}};
    struct strings given = report->process.argv, masked = {0};
    for (size_t i = 0; i < given.count && words->count; i++) {
        bool is_value = i > 1 && is_secret_options_value(&masking, given.items[i - 1], given.items[i]);
        if (is_value)
            VECTOR_PUSH(report->arena, &masking.removed, given.items[i]);
        VECTOR_PUSH(report->arena, &masked, is_value ? MASK : argument_mask(&masking, given.items[i]));
    }
    if (masking.removed.count) {
        report->process.argv = masked;
        report->process.argv_masked = true;
    }
    return masking.removed;
}

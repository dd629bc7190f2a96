// An argument may be a whole command, a connection string or a URL, so each is searched all through.
#include "core/inspect/arguments.h"

#include "core/base/text.h"
#include "core/value/secret.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// A longer user name in a URL, with no password, is a token.
enum { USER_NAME_MAX = 19, NAME_BYTES_MAX = 200 };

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
static bool hides_value(const struct masking *masking, struct span name, const char *value)
{
    SCOPED_ARENA(arena);
    const char *start = name.end - name.start > NAME_BYTES_MAX ? name.end - NAME_BYTES_MAX : name.start;
    char *word = arena_strndup(arena, start, (size_t)(name.end - start)), *end;
    int64_t number = strtoll(value, &end, 10);
    if (name_is_secret(word, end > value && !is_name_byte(*end) ? &number : NULL, masking->words))
        return true;
    for (char *at = word; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    bool is_short_form = (text_ends(word, "pass") && !text_ends(word, "bypass")) ||
                         (text_ends(word, "pwd") && !text_equal(word, "oldpwd"));
    return is_short_form && strings_contain(masking->words, "password");
}

// Up to its closing quote, or else to one of `stops`. A backslash keeps the next byte from ending it.
static struct span value_span(const char *value, const char *stops)
{
    char quote[] = {*value == '"' || *value == '\'' ? *value : '\0', '\0'};
    const char *start = value + (*quote != '\0'), *end = start;
    while (*end && !strchr(*quote ? quote : stops, *end))
        end += *end == '\\' && end[1] ? 2 : 1;
    return (struct span){start, end};
}

// `authority` follows the "://". A password may hold a slash or an at sign as it was typed.
static struct span url_secret(const char *authority)
{
    const char *end = authority + strcspn(authority, SPACES "\"'"),
               *colon = authority + strcspn(authority, SPACES "\"':/@");
    if (*colon == '@')
        return colon - authority > USER_NAME_MAX ? (struct span){authority, colon} : (struct span){0};
    if (*colon != ':' || *authority == '[')
        return (struct span){0};
    size_t digits = strspn(colon + 1, "0123456789");
    const char *at_sign = memrchr(colon, '@', (size_t)(end - colon));
    bool is_port = digits && strchr("/?", colon[1 + digits]);
    return at_sign && !is_port ? (struct span){colon + 1, at_sign} : (struct span){0};
}

// What follows a name: "=value", ": value" as in a header or in JSON, or after an option a space and a value.
static struct span value_after(const char *argument, struct span name, bool is_in_query)
{
    const char *rest = name.end;
    bool starts_argument = name.start == argument; // so its value is all the rest
    if (*rest == '=' && starts_argument)
        return (struct span){rest + 1, strchr(rest, '\0')};
    if (*rest == '=')
        return value_span(rest + 1, is_in_query ? SPACES "&" : SPACES);
    if (text_starts(rest, "\":"))
        return value_span(rest + 2 + strspn(rest + 2, SPACES), SPACES ",}");
    if (text_starts(rest, ": "))
        return value_span(rest + 1 + strspn(rest + 1, " "), "\n\"'");
    const char *next = rest + strspn(rest, SPACES);
    return *name.start == '-' && next > rest && !text_starts(next, "--")
               ? value_span(next, starts_argument ? "" : SPACES)
               : (struct span){0};
}

static bool may_have_value(struct span name)
{
    return *name.end && strchr("=\":" SPACES, *name.end);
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
        struct span name = {at, name_end(at)}, secret = {0};
        is_in_query = *at == '?' || (is_in_query && !strchr(SPACES, *at));
        if (name.end == at)
            name.end++;
        else if (text_starts(name.end, "://"))
            secret = url_secret(name.end + strlen("://"));
        else if (may_have_value(name) && hides_value(masking, name, name.end + strspn(name.end, "=\": ")))
            secret = value_after(argument, name, is_in_query);
        at = name.end;
        if (secret.start == secret.end)
            continue;
        buffer_add_bytes(&out, copied, (size_t)(secret.start - copied));
        secret_replace(masking, secret, &out);
        at = copied = secret.end;
    }
    buffer_add(&out, copied);
    return out.text;
}

// It may be a switch that takes no value, so another long option is left as it is.
static bool is_secret_options_value(const struct masking *masking, const char *option, const char *word)
{
    struct span name = {option, name_end(option)};
    return *option == '-' && !*name.end && *word && !text_starts(word, "--") && hides_value(masking, name, word);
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

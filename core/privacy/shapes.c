#include "core/base/text.h"
#include "core/privacy/scan.h"

#include <stdlib.h>
#include <string.h>

enum { NAME_BYTES_MAX = 200, PEM_LABEL_MAX = 40 };

enum secrecy span_secrecy(const struct scan *scan, struct span name)
{
    char end[NAME_BYTES_MAX + 1] = "";
    size_t length = span_length(name) < NAME_BYTES_MAX ? span_length(name) : NAME_BYTES_MAX;
    memcpy(end, name.end - length, length);
    return name_secrecy(end, scan->search->words);
}

// A backslash keeps the next byte from ending it.
static const char *unescaped_find(const char *at, const char *stops)
{
    while (*at && !strchr(stops, *at))
        at += *at == '\\' && at[1] ? 2 : 1;
    return at;
}

struct span quoted_span(const char *start)
{
    if (text_starts(start, "\\\"")) { // JSON within JSON
        const char *end = start + 2;
        while (*end && !text_starts(end, "\\\""))
            end += *end == '\\' && end[1] ? 2 : 1;
        return (struct span){start + 2, end};
    }
    start += text_starts(start, "b'"); // Python's bytes
    if (*start != '"' && *start != '\'')
        return NO_SPAN;
    return (struct span){start + 1, unescaped_find(start + 1, *start == '"' ? "\"" : "'")};
}

struct span value_span(const char *start, const char *stops)
{
    struct span quoted = quoted_span(start);
    return quoted.start ? quoted : (struct span){start, unescaped_find(start, stops)};
}

bool span_is_small_number(struct span span)
{
    char *end;
    int64_t number = strtoll(span.start, &end, 10);
    return end == span.end && !number_is_secret(number, SECRET_UNLESS_SMALL);
}

static void found_add(const struct scan *scan, struct span secret, struct spans *found)
{
    if (secret.start != secret.end && !span_is_placeholder(secret))
        VECTOR_PUSH(scan->search->arena, found, secret);
}

// The lines between "-----BEGIN RSA PRIVATE KEY-----" and its end.
static void private_keys_find(const struct scan *scan, struct spans *found)
{
    for (const char *at = scan->text; (at = strstr(at, "-----BEGIN "));) {
        at += strlen("-----BEGIN ");
        const char *dashes = memmem(at, strnlen(at, PEM_LABEL_MAX), "-----", strlen("-----"));
        if (!dashes || !memmem(at, (size_t)(dashes - at), "PRIVATE KEY", strlen("PRIVATE KEY")))
            continue;
        const char *start = dashes + strspn(dashes, "-" SPACES), *end = strstr(start, "-----END ");
        at = end = end ? end : strchr(start, '\0');
        while (end > start && strchr(SPACES, end[-1]))
            end--;
        found_add(scan, (struct span){start, end}, found);
    }
}

static struct span secret_at(const struct scan *scan, struct span name)
{
    struct span secret = credential_secret(scan, name);
    if (!secret.start)
        secret = assigned_secret(scan, name);
    return secret.start ? secret : option_secret(scan, name);
}

void shapes_find(struct shape_search *search, const char *text, bool is_cut, struct spans *found)
{
    const char *line_end = strchr(text, '\n');
    struct scan scan = {search, text, is_cut, .has_lines = line_end && line_end[1]};
    found_add(&scan, awaited_secret(&scan), found);
    search->awaited = TAKES_NOTHING;
    private_keys_find(&scan, found);
    for (const char *at = text; *at;) {
        struct span name = name_at(at), secret = name.end > at ? secret_at(&scan, name) : NO_SPAN;
        scan.is_in_query = *at == '?' || (scan.is_in_query && !strchr(SPACES, *at));
        found_add(&scan, secret, found);
        at = name.end > at ? name.end : at + 1;
        at = secret.start && secret.end > at ? secret.end : at;
    }
}

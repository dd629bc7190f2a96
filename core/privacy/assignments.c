// A value that follows a secret's name, in a query, a connection string, JSON, a header, an environment or a message.
#include "core/base/text.h"
#include "core/privacy/scan.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

enum { CALL_BYTES_MAX = 200 };

#define BLANKS " \t"

struct assignment {
    struct span name;
    char sign; // '=' or ':'
    bool is_name_quoted, is_spaced;
    const char *value;
};

// "name=value", "name: value", "'name' => value", "[name]=value" or "('name', 'value')". The value is NULL for anything
// else.
static struct assignment assignment_read(const struct scan *scan, struct span name)
{
    const char *after = name.end + text_starts(name.end, "\\\"");
    struct assignment found = {name, .is_name_quoted = *after == '"' || *after == '\''};
    after += found.is_name_quoted;
    after += *after == ']';
    const char *sign = after + strspn(after, BLANKS);
    bool is_pair = found.is_name_quoted && *sign == ',' && name.start - scan->text >= 2 && name.start[-2] == '(';
    if (is_pair) {
        found.sign = ':';
        found.value =
            quoted_span(sign + 1 + strspn(sign + 1, BLANKS)).start ? sign + 1 + strspn(sign + 1, BLANKS) : NULL;
        return found;
    }
    if ((*sign != '=' && *sign != ':') || sign[1] == *sign)
        return found;
    found.sign = *sign;
    found.is_spaced = sign > after || *sign == ':' || found.is_name_quoted;
    sign += text_starts(sign, "=> ");
    found.value = sign + 1 + (found.is_spaced ? strspn(sign + 1, BLANKS) : 0);
    return found;
}

// Past a list, a tuple or an object that starts here.
static const char *brackets_skip(const char *at)
{
    for (int depth = 0; *at && (depth || *at == '[' || *at == '{' || text_starts(at, "('")); at++) {
        const char *closing = quoted_span(at).end;
        if (closing && !*closing)
            return closing;
        at = closing ? closing + (*closing == '\\') : at;
        depth += !!strchr("[{(", *at) - !!strchr("]})", *at);
    }
    return at;
}

// As at "; user=" or "&page=".
static bool starts_next_setting(const char *at)
{
    if (!strchr(" ,;&", *at))
        return false;
    struct span name = name_at(at + 1 + (at[1] == ' '));
    return span_length(name) && *name.end == '=';
}

static struct span unquoted_span(const char *start, const char *stops)
{
    const char *end = brackets_skip(start);
    while (*end && !strchr(stops, *end) && !starts_next_setting(end))
        end++;
    while (end > start && (end[-1] == '"' || end[-1] == '\'')) // they close what the name stands in
        end--;
    return (struct span){start, end};
}

// The start of the text counts as a newline.
static char byte_before_blanks(const struct scan *scan, const char *at)
{
    while (at > scan->text && strchr(BLANKS, at[-1]))
        at--;
    return (char)(at == scan->text ? '\n' : at[-1]);
}

static bool starts_line(const struct scan *scan, const char *at)
{
    return byte_before_blanks(scan, at) == '\n';
}

static bool is_upper_case(struct span name)
{
    for (const char *at = name.start; at < name.end; at++)
        if (islower((unsigned char)*at))
            return false;
    return true;
}

static bool name_ends(struct span name, const char *ending)
{
    size_t length = strlen(ending);
    return span_length(name) >= length && strncasecmp(name.end - length, ending, length) == 0;
}

// What perror or assert prints after the name of a file or a function.
static bool is_libc_wording(const char *text)
{
    for (int number = 1; number <= EHWPOISON && isupper((unsigned char)*text); number++)
        if (text_starts(text, strerror(number)))
            return true;
    return strncasecmp(text, "assertion ", strlen("assertion ")) == 0;
}

// "auth.c:12:", "KeyError: 'port'", "/etc/server.key: Permission denied".
static bool is_place_or_error(const struct scan *scan, const struct assignment *found)
{
    struct span name = found->name;
    bool is_in_path = name.start > scan->text && name.start[-1] == '/';
    size_t digits = strspn(name.end + 1, "0123456789");
    bool is_place =
        memchr(name.start, '.', span_length(name)) && digits && !isalpha((unsigned char)name.end[1 + digits]);
    return is_in_path || is_place || name_ends(name, "error") || name_ends(name, "exception") ||
           is_libc_wording(found->value);
}

// The scheme of "Authorization: Bearer …" is no secret.
static const char *scheme_skip(const char *value)
{
    struct span word = name_at(value);
    return *word.end == ' ' && span_among(word, "bearer basic digest negotiate token") ? word.end + 1 : value;
}

// A colon also follows a word in a sentence, or the function that complains: "parse_token: unexpected end".
static struct span labelled_span(const struct scan *scan, const struct assignment *found, enum secrecy secrecy)
{
    struct span name = found->name;
    if (is_place_or_error(scan, found))
        return NO_SPAN;
    struct span first = value_span(found->value, SPACES);
    bool is_header = name_ends(name, "authorization") || name_ends(name, "cookie");
    if (is_header && (scheme_skip(found->value) > found->value || !span_is_plain_word(first))) {
        const char *start = scheme_skip(found->value);
        bool is_in_quotes = name.start > scan->text && strchr("\"'", name.start[-1]);
        return value_span(start, is_in_quotes ? (char[]){name.start[-1], '\0'} : "\r\n");
    }
    struct span quoted = quoted_span(found->value), word = unquoted_span(scheme_skip(found->value), SPACES);
    if (secrecy == SECRET_IF_INPUT && span_is_plain_name(quoted.start ? quoted : word))
        return NO_SPAN;
    if (quoted.start)
        return quoted;
    bool is_prose =
        (span_is_plain_word(word) || word.end[-1] == ':') && *word.end == ' ' && !starts_next_setting(word.end);
    bool may_be_label = scan->has_lines || span_among(name, "password passwd passphrase");
    if (may_be_label && secrecy == SECRET_ALWAYS && starts_line(scan, name.start))
        return unquoted_span(word.start, "\r\n");
    return is_prose ? NO_SPAN : word;
}

// The value ends as the text around it says.
static struct span assigned_span(const struct scan *scan, const struct assignment *found, enum secrecy secrecy)
{
    struct span name = found->name, quoted = quoted_span(found->value);
    if (name.start == scan->text && *name.start == '-')
        return value_span(found->value, "");
    if (found->sign == ':' && !found->is_name_quoted && *name.start != '-')
        return labelled_span(scan, found, secrecy);
    if (quoted.start)
        return quoted;
    if (found->is_name_quoted)
        return unquoted_span(found->value, SPACES ",}");
    const char *call = name_at(found->value).end;
    if (found->is_spaced && *call == '(' &&
        memchr(call, ')', strnlen(call, CALL_BYTES_MAX))) // code, as in an assertion
        return NO_SPAN;
    if (starts_line(scan, name.start))
        return is_upper_case(name) ? value_span(found->value, "\r\n") : unquoted_span(found->value, "\r\n");
    if (byte_before_blanks(scan, name.start) == ';')
        return unquoted_span(found->value, ";\r\n");
    return unquoted_span(found->value, scan->is_in_query ? SPACES "&" : SPACES);
}

// "pass=2 of 3", "max_tokens=4096".
static bool is_count(struct span name, struct span value)
{
    struct span digits = {value.start, value.start + strspn(value.start, "-0123456789")};
    if (!span_length(digits) || (digits.end < value.end && *digits.end != ' '))
        return false;
    return span_is_small_number(digits) || name_ends(name, "tokens") || name_ends(name, "keys");
}

struct span assigned_secret(const struct scan *scan, struct span name)
{
    bool is_element = name.start > scan->text && name.start[-1] == '<' && *name.end == '>';
    struct assignment found = assignment_read(scan, name);
    enum secrecy secrecy = found.value || is_element ? span_secrecy(scan, name) : NOT_SECRET;
    if (!secrecy)
        return NO_SPAN;
    struct span value =
        is_element ? (struct span){name.end + 1, strchrnul(name.end, '<')} : assigned_span(scan, &found, secrecy);
    bool is_closed = !is_element || text_starts(value.end, "</") || scan->is_cut; // unlike vector<Token>
    return value.start && is_closed && (secrecy == SECRET_ALWAYS || !is_count(name, value)) ? value : NO_SPAN;
}

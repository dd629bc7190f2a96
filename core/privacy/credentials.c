// Secrets that need no name: the password or token in a URL, a bearer's token, and tokens with their issuer's prefix.
#include "core/base/text.h"
#include "core/privacy/scan.h"

#include <string.h>

enum {
    USER_NAME_MAX = 19, // a longer one, with no password, is a token
    MARKED_TOKEN_MIN = 20,
    PASSWORD_BYTES_MAX = 4096,
    SOURCE_NAME_BYTES_MAX = 200,
};

#define URL_ENDS SPACES "\""

static bool is_marked_token(struct span word)
{
    static const char *const prefixes[] = {"ghp_",  "gho_",  "ghs_", "ghu_",     "ghr_",     "github_pat_", "glpat-",
                                           "xoxb-", "xoxp-", "sk-",  "sk_live_", "rk_live_", "AKIA",        "ASIA",
                                           "AIza",  "npm_",  "hf_",  "pypi-",    "eyJ"}; // the last starts a JWT
    if (span_length(word) < MARKED_TOKEN_MIN || !text_starts_any(word.start, prefixes, COUNT_OF(prefixes)))
        return false;
    return strcspn(word.start, "0123456789") < span_length(word); // unlike npm_config_global_prefix
}

// On the web nobody logs in with a name alone, so there it is a token. "ssh://git@host" names a user.
static struct span lone_user_secret(struct span user, bool is_web)
{
    return is_web || span_length(user) > USER_NAME_MAX ? user : NO_SPAN;
}

// A user's name may hold an at sign, and a password a slash too, as they were typed.
static struct span url_secret(const struct scan *scan, struct span scheme)
{
    const char *authority = scheme.end + strlen("://"), *colon = authority + strcspn(authority, URL_ENDS ":/?#");
    bool is_web = span_among(scheme, "http https ws wss");
    size_t digits = *colon == ':' ? strspn(colon + 1, "0123456789") : 0;
    bool is_port = digits && strchr(is_web ? "/?#" : "?", colon[1 + digits]);
    const char *end = colon;
    while (end - colon < PASSWORD_BYTES_MAX && !strchr(URL_ENDS, *end))
        end++;
    if (*colon == ':' && *authority != '[' && !is_port) {
        const char *query = digits && colon[1 + digits] == '/' ? memchr(colon, '?', (size_t)(end - colon)) : NULL;
        struct span password = {colon + 1, memrchr(colon, '@', (size_t)((query ? query : end) - colon))};
        struct span user = {authority, colon};
        if (password.end && (is_marked_token(user) || span_among(password, "x-oauth-basic")))
            return (struct span){authority, password.end};
        if (password.end)
            return span_length(password) ? password : lone_user_secret(user, is_web);
        if (scan->is_cut && !*end && colon[1 + digits] != '/')
            return (struct span){colon + 1, end};
    }
    const char *user_end = memrchr(authority, '@', (size_t)(colon - authority));
    return user_end ? lone_user_secret((struct span){authority, user_end}, is_web) : NO_SPAN;
}

// Go's MySQL driver has no scheme: "user:password@tcp(host)/name".
static struct span source_name_secret(const char *colon)
{
    const char *end = memmem(colon, strnlen(colon, SOURCE_NAME_BYTES_MAX), "@tcp(", strlen("@tcp("));
    return end && colon[1] != ' ' ? (struct span){colon + 1, end} : NO_SPAN;
}

struct span credential_secret(const struct scan *scan, struct span name)
{
    if (is_marked_token(name))
        return name;
    if (text_starts(name.end, "://"))
        return url_secret(scan, name);
    if (*name.end == ':')
        return source_name_secret(name.end);
    if (*name.end != ' ' || !span_among(name, "bearer"))
        return NO_SPAN;
    struct span token = value_span(name.end + 1, SPACES "\"',");
    return span_is_plain_word(token) ? NO_SPAN : token; // "Bearer token missing"
}

// Secrets in a command line, whether that is a list of words or stands within one text.
#include "core/base/text.h"
#include "core/privacy/scan.h"

#include <string.h>

enum { SETTING_NAME_MIN = 8 };

// A program that takes a password or a login after a single letter.
struct client {
    const char *names, *option;
    enum operand_sort takes;
    bool must_be_attached; // a lone "-p" has mysql ask for it
};

static const struct client clients[] = {
    {"mysql mysqldump mysqladmin mysqlimport mysqlcheck mariadb mariadb-dump mariadb-admin", "-p", TAKES_SECRET, true},
    {"sshpass mongo mongosh mongodump login", "-p", TAKES_SECRET, false}, // the last as in "docker login"
    {"redis-cli valkey-cli", "-a", TAKES_SECRET, false},
    {"curl", "-u", TAKES_LOGIN, false},
};

// After the colon of "name:password". Other programs than curl mean a user and a group by "1000:1000".
static struct span login_secret(const struct scan *scan, struct span login)
{
    const char *colon = memchr(login.start, ':', span_length(login));
    if (!colon || text_starts(colon, "://"))
        return NO_SPAN;
    if (colon + 1 == login.end) // a key, as the user with no password
        return (struct span){login.start, colon};
    bool is_number = colon + 1 + strspn(colon + 1, "0123456789") >= login.end;
    bool is_curl = scan->search->client && scan->search->client->takes == TAKES_LOGIN;
    return is_number && !is_curl ? NO_SPAN : (struct span){colon + 1, login.end};
}

// The option may be a switch that takes no value, so another long option is left as it is.
static struct span operand_secret(const struct scan *scan, enum operand_sort sort, struct span word)
{
    if (sort == TAKES_NOTHING || text_starts(word.start, "--"))
        return NO_SPAN;
    if (sort == TAKES_LOGIN)
        return login_secret(scan, word);
    return sort == TAKES_SECRET_UNLESS_SMALL && span_is_small_number(word) ? NO_SPAN : word;
}

struct span awaited_secret(const struct scan *scan)
{
    return operand_secret(scan, scan->search->awaited, (struct span){scan->text, strchr(scan->text, '\0')});
}

// curl's may end a cluster of letters, as in "-sSu".
static bool is_client_option(const struct client *client, struct span name)
{
    bool is_short_option = span_length(name) >= 2 && name.start[0] == '-' && name.start[1] != '-';
    return is_short_option && name.end[-1] == client->option[1] &&
           (span_length(name) == 2 || client->takes == TAKES_LOGIN);
}

// "--token requires an argument".
static bool goes_on_as_sentence(const char *next)
{
    struct span word = name_at(next);
    return *word.end == ' ' &&
           span_among(word, "and are argument can cannot does expects flag for has in is may must needs not option or "
                            "requires should takes to value was will with without");
}

static enum operand_sort option_takes(const struct scan *scan, struct span name)
{
    const struct client *client = scan->search->client;
    if (client && !client->must_be_attached && is_client_option(client, name))
        return client->takes;
    if (span_among(name, "-u --user --proxy-user"))
        return TAKES_LOGIN;
    // A word with no dash counts only if it is one of the longer secrets itself, as in "config set requirepass x".
    bool is_setting = name.start == scan->text && !*name.end && span_length(name) >= SETTING_NAME_MIN &&
                      strings_contain(scan->search->words, name.start);
    if ((*name.start != '-' && !is_setting) || text_starts(name.start, "--no-"))
        return TAKES_NOTHING;
    enum secrecy secrecy = span_secrecy(scan, name);
    if (!secrecy)
        return TAKES_NOTHING;
    return secrecy == SECRET_ALWAYS ? TAKES_SECRET : TAKES_SECRET_UNLESS_SMALL;
}

// The word that starts here, within the one that the option starts.
static struct span attached_word(const struct scan *scan, struct span option, const char *start)
{
    if (option.start == scan->text)
        return value_span(start, "");
    char before = option.start[-1];
    return value_span(start, before == '"' || before == '\'' ? (char[]){before, '\0'} : SPACES);
}

struct span option_secret(const struct scan *scan, struct span name)
{
    struct shape_search *search = scan->search;
    for (size_t i = 0; i < COUNT_OF(clients); i++)
        search->client = span_among(name, clients[i].names) ? &clients[i] : search->client;
    const char *attached = search->client ? text_after(name.start, search->client->option) : NULL;
    if (attached && *attached && !strchr(SPACES, *attached) && !text_starts(attached, "',"))
        return operand_secret(scan, search->client->takes, attached_word(scan, name, attached));
    enum operand_sort takes = option_takes(scan, name);
    if (!*name.end)
        search->awaited = takes;
    if (*name.end == '=' && takes == TAKES_LOGIN)
        return login_secret(scan, attached_word(scan, name, name.end + 1));
    // A list of words, as Python prints one.
    const char *gap = name.end + (text_starts(name.end, "', ") || text_starts(name.end, "\", ") ? 2 : 0);
    const char *next = gap + strspn(gap, SPACES);
    if (next == gap || !takes || goes_on_as_sentence(next))
        return NO_SPAN;
    return operand_secret(scan, takes, attached_word(scan, name, next));
}

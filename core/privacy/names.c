#include "core/privacy/names.h"

#include "core/base/text.h"

#include <ctype.h>
#include <string.h>

// A shorter word must be a whole word of the name: a monkey is no key.
enum { LONG_WORD = 6, SMALL_NUMBER = 1000 };

static bool is_word_boundary(const char *at)
{
    return isupper((unsigned char)*at) && islower((unsigned char)at[-1]);
}

static bool word_ends_at(const char *at)
{
    return !isalpha((unsigned char)*at) || is_word_boundary(at);
}

// strcasestr prepares a table at each call, which for a name takes longer than the search.
static const char *part_find(const char *name, const char *part)
{
    for (const char *at = name; *at; at++)
        if ((*at | 0x20) == (*part | 0x20) && strncasecmp(at, part, strlen(part)) == 0)
            return at;
    return NULL;
}

static bool name_holds(const char *name, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = name; length && (at = part_find(at, word)); at++) {
        bool starts_word = at == name || !isalpha((unsigned char)at[-1]) || is_word_boundary(at);
        bool is_plural = tolower((unsigned char)at[length]) == 's' && word_ends_at(at + length + 1);
        if (length >= LONG_WORD || (starts_word && (is_plural || word_ends_at(at + length))))
            return true;
    }
    return false;
}

// Nothing but the word, or its plural, and what marks a member: key, m_keys, token_.
static bool name_is_bare(const char *name, const char *word)
{
    name += text_starts(name, "m_") ? strlen("m_") : strspn(name, "_");
    if (strncasecmp(name, word, strlen(word)) != 0)
        return false;
    const char *rest = name + strlen(word);
    rest += *rest == 's';
    return !rest[strspn(rest, "_")];
}

// "password" is shortened in many ways: pass, dbPwd, -storepass.
static bool shortens_password(const char *name)
{
    for (const char *at = name; (at = part_find(at, "pass")); at++)
        if (word_ends_at(at + strlen("pass")) && !(at - name >= 2 && strncasecmp(at - 2, "by", 2) == 0))
            return true;
    return part_find(name, "pwd") && !text_among(name, "PWD OLDPWD"); // the shell's folders
}

static enum secrecy word_secrecy(const char *name, const char *word)
{
    if (!name_holds(name, word))
        return text_equal(word, "password") && shortens_password(name) ? SECRET_IF_TEXT : NOT_SECRET;
    if (!text_among(word, "key token"))
        return SECRET_ALWAYS;
    return name_is_bare(name, word) ? SECRET_IF_INPUT : SECRET_UNLESS_SMALL;
}

enum secrecy name_secrecy(const char *name, const struct strings *words)
{
    enum secrecy highest = NOT_SECRET;
    FOR_EACH (word, words) {
        enum secrecy secrecy = word_secrecy(name, *word);
        highest = secrecy > highest ? secrecy : highest;
    }
    return highest;
}

bool number_is_secret(int64_t number, enum secrecy secrecy)
{
    bool is_small = number > -SMALL_NUMBER && number < SMALL_NUMBER;
    return secrecy == SECRET_ALWAYS || (secrecy > SECRET_IF_INPUT && !is_small);
}

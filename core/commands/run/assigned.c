#include "core/commands/run/assigned.h"

#include "core/base/text.h"
#include "core/target/proc.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

enum { NAMES_MAX = 16, FEW_DIFFERENCES = 8 };

// NULL unless the word starts with "NAME=".
static const char *assigned_name(struct arena *arena, const char *word)
{
    size_t length = 0;
    while (is_identifier_byte(word[length]) && word[length] > 0)
        length++;
    return length && !isdigit((unsigned char)*word) && word[length] == '=' ? arena_strndup(arena, word, length) : NULL;
}

static void name_add(struct arena *arena, struct strings *names, const char *name)
{
    bool is_ours = text_equal(name, "LD_PRELOAD") || text_starts(name, "FAULTLINE_RUN_");
    if (name && !is_ours && names->count < NAMES_MAX)
        strings_add_once(arena, names, name);
}

static bool environment_has(const struct buffer *environment, const char *entry)
{
    for (size_t at = 0; at < environment->length; at += strlen(environment->text + at) + 1)
        if (strcmp(environment->text + at, entry) == 0)
            return true;
    return false;
}

// bash ends the environment with the program's path, and starts it with the variables of the command line.
static bool is_started_by_bash(void)
{
    char **last = environ;
    while (*last && last[1])
        last++;
    return text_starts(*last, "_=") && text_ends(*last, "/faultline");
}

// What our parent was not started with may also have been exported, and may then be a secret. Where the two cannot be
// told apart, only search paths are taken, and only from a shell that has exported little.
static void prefix_names_add(struct arena *arena, struct strings *names)
{
    struct buffer parents = proc_read(arena, "/proc/%d/environ", getppid());
    struct strings fresh = {0};
    bool is_ordered = is_started_by_bash();
    for (char **entry = environ; parents.length && *entry; entry++) {
        const char *name = assigned_name(arena, *entry);
        if (name && !environment_has(&parents, *entry) && !text_among(name, "_ PWD OLDPWD SHLVL SHELL"))
            VECTOR_PUSH(arena, &fresh, name);
        else if (is_ordered)
            break;
    }
    FOR_EACH (name, &fresh)
        if (is_ordered || (fresh.count <= FEW_DIFFERENCES && text_ends(*name, "PATH") && !text_equal(*name, "PATH")))
            name_add(arena, names, *name);
}

// Only a name that the failing process has in its environment will be shown, so a word that is none does no harm.
const char *assigned_names(struct arena *arena, char **command)
{
    struct strings names = {0};
    prefix_names_add(arena, &names);
    for (char **argument = command; *argument; argument++) {
        struct strings words = strings_split(arena, *argument, ' ');
        FOR_EACH (word, &words)
            name_add(arena, &names, assigned_name(arena, *word));
    }
    return names.count ? strings_join(arena, &names, ":") : NULL;
}

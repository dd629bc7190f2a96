#include "core/commands/run/assigned.h"

#include "core/base/text.h"
#include "core/target/proc.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

enum { NAMES_MAX = 16, FEW = 8, SORTED_MIN = 4 };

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

static struct strings first_environment(struct arena *arena, int pid)
{
    struct buffer text = proc_read(arena, "/proc/%d/environ", pid);
    struct strings entries = {0};
    for (size_t at = 0; at < text.length; at += strlen(text.text + at) + 1)
        VECTOR_PUSH(arena, &entries, text.text + at);
    return entries;
}

static uint32_t bash_bucket(const char *entry)
{
    enum { BUCKETS = 1024 };
    uint32_t hash = 2166136261;
    for (; *entry && *entry != '='; entry++)
        hash = hash * 16777619 ^ (uint8_t)*entry;
    return hash % BUCKETS;
}

// bash lists the command line's variables, then the exported ones in the order of its hash table, and then `_`.
// Returns false unless the environment is plainly in that order.
static bool bash_names_add(struct arena *arena, const struct strings *entries, struct strings *names)
{
    size_t end = 0;
    while (end < entries->count && !text_starts(entries->items[end], "_="))
        end++;
    size_t start = end - (end > 0);
    while (start && bash_bucket(entries->items[start - 1]) <= bash_bucket(entries->items[start]))
        start--;
    if (end == entries->count || end - start < SORTED_MIN || start > FEW)
        return false;
    for (size_t i = start; i-- > 0;)
        name_add(arena, names, assigned_name(arena, entries->items[i]));
    return true;
}

// What our parent was not started with may also have been exported, and may then be a secret. So only search paths are
// taken, and only from a shell that has exported little.
static void search_paths_add(struct arena *arena, const struct strings *entries, struct strings *names)
{
    struct strings parents = first_environment(arena, getppid()), fresh = {0};
    FOR_EACH (entry, entries)
        if (parents.count && !strings_contain(&parents, *entry))
            VECTOR_PUSH(arena, &fresh, assigned_name(arena, *entry));
    FOR_EACH (name, &fresh)
        if (fresh.count <= FEW && text_ends(*name, "PATH") && !text_equal(*name, "PATH"))
            name_add(arena, names, *name);
}

// Only a name that the failing process has in its environment will be shown, so a word that is none does no harm.
const char *assigned_names(struct arena *arena, char **command)
{
    struct strings names = {0};
    struct strings entries = first_environment(arena, getpid());
    if (!bash_names_add(arena, &entries, &names))
        search_paths_add(arena, &entries, &names);
    for (char **argument = command; *argument; argument++) {
        struct strings words = strings_split(arena, *argument, ' ');
        FOR_EACH (word, &words)
            name_add(arena, &names, assigned_name(arena, *word));
    }
    return names.count ? strings_join(arena, &names, ":") : NULL;
}

#include "preload/hooks/environment.h"

#include "preload/crash/notice.h"

#include <fcntl.h>
#include <unistd.h>

#define PRELOAD_ENTRY "LD_PRELOAD="
#define OUR_LIBRARIES "libfaultline"

char *const *environment_entry(char *const *environment, const char *prefix)
{
    char *const *found = NULL;
    for (; environment && *environment; environment++)
        if (**environment == *prefix && strncmp(*environment, prefix, strlen(prefix)) == 0)
            found = environment;
    return found;
}

unsigned environment_flags(char *const *environment)
{
    char *const *preload = environment_entry(environment, PRELOAD_ENTRY);
    char *const *disable = environment_entry(environment, "FAULTLINE_DISABLE=");
    if (disable && switch_read(*disable + strlen("FAULTLINE_DISABLE="), false))
        return NOTICE_IS_DISABLED;
    if (!preload || !text_past(*preload, OUR_LIBRARIES ".so"))
        return NOTICE_LACKS_PRELOAD;
    return NOTICE_SYS(faccessat, AT_FDCWD, startup.library_path, F_OK) == 0 ? 0 : NOTICE_LACKS_SHIM_FILE;
}

static size_t entry_count(char *const *environment)
{
    size_t count = 0;
    while (environment[count])
        count++;
    return count;
}

size_t environment_copy_words(char *const *environment)
{
    return entry_count(environment) + 1 + strlen(*environment_entry(environment, PRELOAD_ENTRY)) / sizeof(char *) + 1;
}

// Copies the names that are not ours, and returns whether there are any.
static bool others_copy(const char *list, char *copy)
{
    char *end = copy;
    while (*list) {
        char *start = end;
        while (*list && *list != ':' && *list != ' ')
            *end++ = *list++;
        *end = '\0';
        list += *list != '\0';
        if (end == start || text_past(start, OUR_LIBRARIES))
            end = start;
        else
            *end++ = ':';
    }
    end[-(end > copy)] = '\0';
    return end > copy;
}

char **environment_without_shim(char *const *environment, char **room)
{
    char *const *preload = environment_entry(environment, PRELOAD_ENTRY);
    char *rest = (char *)(room + entry_count(environment) + 1), **copy = room;
    memcpy(rest, PRELOAD_ENTRY, sizeof PRELOAD_ENTRY);
    bool has_others = others_copy(*preload + strlen(PRELOAD_ENTRY), rest + strlen(PRELOAD_ENTRY));
    for (; *environment; environment++)
        if (environment != preload || has_others)
            *copy++ = environment == preload ? rest : *environment;
    *copy = NULL;
    return room;
}

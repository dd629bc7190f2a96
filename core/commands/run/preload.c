#include "core/commands/run/preload.h"

#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/debuginfo/module.h"
#include "preload/wire/delays.h"
#include "preload/wire/guard.h"

#include <stdlib.h>
#include <string.h>

static const char *preload_obstacle(const char *path)
{
    if (!file_exists(path))
        return "is missing";
    if (strpbrk(path, " :"))
        return "cannot be preloaded: LD_PRELOAD allows no space or colon in a path";
    // The loader would map it all the same, and the program die of SIGBUS.
    return file_is_whole_module(path) ? NULL : "is cut short or damaged";
}

const char *preload_list(const struct settings *settings)
{
    struct arena *arena = settings->arena;
    struct strings libraries = {0};
    const char *names[] = {"libfaultline.so", settings->errors ? "libfaultline-errors.so" : NULL,
                           settings->guard  ? GUARD_LIBRARY
                           : settings->heap ? "libfaultline-heap.so"
                                            : NULL};
    for (size_t i = 0; i < COUNT_OF(names) && !settings->disable; i++) {
        const char *path = names[i] ? path_installed(arena, arena_printf(arena, "lib/%s", names[i])) : NULL;
        const char *obstacle = path ? preload_obstacle(path) : NULL;
        if (obstacle) {
            complain("%s %s", path, obstacle);
            return NULL;
        }
        if (path)
            VECTOR_PUSH(arena, &libraries, path);
    }
    const char *existing = getenv("LD_PRELOAD");
    struct strings others = strings_split(arena, text_replace(arena, existing ? existing : "", " ", ":"), ':');
    FOR_EACH (other, &others) {
        bool is_ours = false;
        for (size_t i = 0; i < COUNT_OF(names) && !settings->disable; i++)
            is_ours |= text_equal(path_name(*other), names[i]);
        is_ours |=
            settings->guard && text_equal(path_name(*other), "libfaultline-heap.so"); // the guard's has all of it
        if (**other && !is_ours)
            VECTOR_PUSH(arena, &libraries, *other);
    }
    return strings_join(arena, &libraries, ":");
}

const char *preload_list_with_delays(const struct settings *settings, const char *list)
{
    const char *path = path_installed(settings->arena, "lib/" DELAYS_LIBRARY), *obstacle = preload_obstacle(path);
    if (obstacle)
        complain("%s %s", path, obstacle);
    return obstacle ? NULL : arena_printf(settings->arena, "%s%s%s", list, *list ? ":" : "", path);
}

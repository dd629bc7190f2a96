#include "config/settings.h"

#include "config/built_in.h"
#include "config/file.h"
#include "config/options.h"
#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/report/store.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CONFIG_NAME "faultline.conf"

// What lies at or above `searched`, which may be NULL, is known to have none.
static const char *config_above(struct arena *arena, const char *folder, const char *searched)
{
    for (; text_starts(folder, "/") && !path_below(folder, searched); folder = path_folder(arena, folder)) {
        const char *path = path_join(arena, folder, CONFIG_NAME);
        if (file_exists(path))
            return path;
        if (text_equal(folder, "/"))
            break;
    }
    return NULL;
}

static const char *config_of_user(struct arena *arena)
{
    const char *folder = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
    if (!text_starts(folder, "/"))
        folder = home ? path_join(arena, home, ".config") : NULL;
    return folder ? path_join(arena, folder, "faultline/" CONFIG_NAME) : NULL;
}

static const char *config_named(struct arena *arena, const struct settings_request *request)
{
    const char *path = getenv("FAULTLINE_CONFIG");
    if (request->flags) {
        FOR_EACH (flag, request->flags)
            if (text_equal(flag->option->name, "config"))
                path = flag->value;
    }
    return path && *path ? path_join(arena, request->start_directory, path) : NULL;
}

static void config_read_if_present(struct settings *settings, const char *path, enum config_trust trust)
{
    if (path && file_exists(path) && !strings_contain(&settings->files, path))
        config_file_read(settings, path, trust);
}

static void files_read(struct settings *settings, const struct settings_request *request)
{
    struct arena *arena = settings->arena;
    const char *named = config_named(arena, request), *nearest = config_above(arena, request->start_directory, NULL);
    if (!nearest && request->executable)
        nearest = config_above(arena, path_folder(arena, request->executable), request->start_directory);
    config_read_if_present(settings, config_of_user(arena), CONFIG_CHOSEN);
    if (nearest && !(named && text_equal(path_real(arena, named), path_real(arena, nearest)))) {
        bool values_allowed = settings->values;
        config_read_if_present(settings, nearest, CONFIG_FOUND_UPWARD);
        settings->values &= values_allowed; // a project cannot undo its user's choice of privacy
    }
    if (named)
        config_file_read(settings, named, CONFIG_CHOSEN);
}

// A double colon is part of a C++ name, not a separator.
static void list_assign(struct settings *settings, const struct option_spec *option, const char *list,
                        const char *source)
{
    for (const char *start = list, *at = list;; at++) {
        if (text_starts(at, "::") && option->type != OPTION_PATH_RULE && option->type != OPTION_PATHS) {
            at++;
        } else if (*at == ':' || !*at) {
            if (at > start)
                option_assign(settings, option, arena_strndup(settings->arena, start, (size_t)(at - start)),
                              settings->start_directory, source);
            if (!*at)
                return;
            start = at + 1;
        }
    }
}

// A tag's value may hold a colon, as a URL does. One starts the next tag only before a key, and not after a backslash.
static void tags_assign(struct settings *settings, const struct option_spec *option, const char *list,
                        const char *source)
{
    for (const char *start = list, *at = list;; at++) {
        if (*at && !(*at == ':' && tag_key_length(at + 1) && (at == list || at[-1] != '\\')))
            continue;
        const char *tag = arena_strndup(settings->arena, start, (size_t)(at - start));
        if (*tag)
            option_assign(settings, option, text_replace(settings->arena, tag, "\\:", ":"), NULL, source);
        if (!*at)
            return;
        start = at + 1;
    }
}

static void variables_read(struct settings *settings)
{
    bool has_any = false;
    for (char **entry = environ; *entry; entry++)
        has_any |= text_starts(*entry, "FAULTLINE_");
    for (const struct option_spec *option = option_specs; has_any && option < option_specs + option_count; option++) {
        const char *name = option_variable(settings->arena, option), *value = getenv(name);
        if (!value || !*value || (option->traits & FLAG_ONLY))
            continue;
        if (option->type == OPTION_TAGS)
            tags_assign(settings, option, value, name);
        else if (option_is_repeatable(option))
            list_assign(settings, option, value, name);
        else
            option_assign(settings, option, value, settings->start_directory, name);
    }
}

static void flags_read(struct settings *settings, const struct assignments *flags)
{
    FOR_EACH (flag, flags) {
        const char *refusal = option_try(settings, flag->option, flag->value, settings->start_directory, flag->source);
        if (refusal)
            VECTOR_PUSH(settings->arena, &settings->flag_problems, arena_printf(settings->arena, "--%s", refusal));
    }
}

struct settings *settings_load(struct arena *arena, const struct settings_request *request)
{
    struct settings *settings = ARENA_NEW(arena, struct settings);
    settings->arena = arena;
    settings->start_directory = request->start_directory;
    settings->export_format = EXPORT_UNCHOSEN;
    for (size_t i = 0; i < option_count; i++)
        if (option_specs[i].fallback)
            option_assign(settings, &option_specs[i], option_specs[i].fallback, NULL, SOURCE_BUILT_IN);
    built_in_add(settings);
    config_read_if_present(settings, "/etc/" CONFIG_NAME, CONFIG_CHOSEN);
    if (request->is_secure)
        return settings;
    files_read(settings, request);
    settings->first_override = settings->assignments.count;
    variables_read(settings);
    if (request->flags)
        flags_read(settings, request->flags);
    return settings;
}

void settings_find_core_folder(struct settings *settings)
{
    if (settings->save_core && !settings->report_dir)
        settings->report_dir = store_private_folder(settings->arena);
}

bool settings_want_color(const struct settings *settings, bool is_terminal)
{
    const char *no_color = getenv("NO_COLOR");
    if (settings->color != COLOR_AUTO)
        return settings->color == COLOR_ALWAYS;
    return is_terminal && !(no_color && *no_color) && !text_equal(getenv("TERM"), "dumb");
}

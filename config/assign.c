// Turns an option's text into a setting.
#include "config/options.h"
#include "core/base/path.h"
#include "core/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBER_MAX = 1000000000, SECONDS_MAX = 1000000 };

// As strings_add_once, but a file may have many thousands.
static void list_add_once(struct settings *settings, struct strings *list, const char *text)
{
    const char *key = arena_printf(settings->arena, "%p %s", (void *)list, text);
    void **position = table_text_slot(settings->arena, &settings->listed, key);
    size_t index = (size_t)*position - 1;
    if (index < list->count && text_equal(list->items[index], text)) // the list may have been emptied since
        return;
    VECTOR_PUSH(settings->arena, list, text);
    *position = (void *)list->count;
}

void settings_problem(struct settings *settings, const char *source, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_vprintf(settings->arena, format, arguments);
    va_end(arguments);
    list_add_once(settings, &settings->problems, arena_printf(settings->arena, "%s: %s", source, cause));
}

static int choice_index(struct arena *arena, const char *words, const char *value)
{
    struct strings choices = strings_split(arena, words, '|');
    for (size_t i = 0; i < choices.count; i++)
        if (strcasecmp(choices.items[i], value) == 0)
            return (int)i;
    return -1;
}

static const char *path_resolve(struct arena *arena, const char *folder, const char *value)
{
    const char *home = getenv("HOME");
    if (home && (text_starts(value, "~/") || text_equal(value, "~")))
        return path_join(arena, home, value[1] ? value + 2 : ".");
    return path_join(arena, folder, value);
}

static const char *rule_add(struct settings *settings, const struct option_spec *option, const char *value,
                            const char *folder, const char *source)
{
    struct rule rule = {
        .type = (enum rule_type)option->target,
        .user = option->traits & USER_RULE,
        .pattern = value,
        .source = source,
    };
    if (option->type == OPTION_PATH_RULE) {
        rule.type = strpbrk(value, "*?[") ? RULE_GLOB : RULE_PREFIX;
        // A glob that names no folder, or starts with a star, applies anywhere.
        if (rule.type == RULE_PREFIX || (strchr(value, '/') && value[0] != '*'))
            rule.pattern = path_resolve(settings->arena, folder, value);
        else if (text_ends(value, "/"))
            rule.pattern = path_normalise(settings->arena, value);
        if (rule.pattern[0] == '/')
            rule.real_pattern = path_real(settings->arena, rule.pattern);
        if (rule.real_pattern) // a file may have brackets in its name
            rule.type = RULE_PREFIX;
    } else if (rule.type == RULE_FOLDER) {
        rule.pattern = path_normalise(settings->arena, value + strspn(value, "/"));
    }
    VECTOR_PUSH(settings->arena, &settings->rules, rule);
    return rule.pattern;
}

static const char *mapping_add(struct settings *settings, const char *value, const char *folder)
{
    struct arena *arena = settings->arena;
    const char *equals = strchr(value, '=');
    if (!equals || equals == value)
        return NULL;
    struct path_mapping mapping = {path_normalise(arena, arena_strndup(arena, value, (size_t)(equals - value))),
                                   path_resolve(arena, folder, equals + 1)};
    VECTOR_PUSH(arena, &settings->paths, mapping);
    return arena_printf(arena, "%s=%s", mapping.from, mapping.to);
}

size_t tag_key_length(const char *tag)
{
    size_t length = 0;
    while (isalnum((unsigned char)tag[length]) || (tag[length] && strchr("_.-", tag[length])))
        length++;
    return tag[length] == '=' ? length : 0;
}

// People put spaces around the sign, as around that of the setting itself.
static const char *tag_add(struct settings *settings, const char *value)
{
    struct arena *arena = settings->arena;
    const char *equals = strchr(value, '=');
    if (!equals)
        return NULL;
    const char *key = text_trim(arena, arena_strndup(arena, value, (size_t)(equals - value)));
    const char *tag = arena_printf(arena, "%s=%s", key, text_trim(arena, equals + 1));
    return tag_key_length(tag) ? *VECTOR_PUSH(arena, &settings->tags, tag) : NULL;
}

// Each returns the value as stored, or NULL if it is not of the option's type.
static const char *scalar_store(struct arena *arena, const struct option_spec *option, const char *value, void *target)
{
    char *end;
    if (option->type == OPTION_SWITCH) {
        int index = choice_index(arena, "on|off|1|0|yes|no|true|false", value);
        if (index < 0)
            return NULL;
        *(bool *)target = index % 2 == 0;
        return index % 2 ? "off" : "on";
    }
    if (option->type == OPTION_CHOICE) {
        int index = choice_index(arena, option->argument, value);
        if (index < 0)
            return NULL;
        *(int *)target = index;
    } else if (option->type == OPTION_NUMBER) {
        long number = strtol(value, &end, 10);
        if (*end || number < 0 || number > NUMBER_MAX)
            return NULL;
        *(int *)target = (int)number;
    } else {
        double seconds = strtod(value, &end);
        if ((*end && !text_equal(end + (*end == ' '), "s")) || !(seconds > 0 && seconds <= SECONDS_MAX))
            return NULL;
        *(double *)target = seconds;
    }
    return value;
}

static const char *value_store(struct settings *settings, const struct option_spec *option, const char *value,
                               const char *folder, const char *source)
{
    void *target = (char *)settings + option->target;
    if (option->type == OPTION_PATH || option->type == OPTION_PATHS)
        value = path_resolve(settings->arena, folder, value);
    switch (option->type) {
    case OPTION_TEXT:
    case OPTION_PATH:
        return *(const char **)target = value;
    case OPTION_TEXTS:
    case OPTION_PATHS:
        if (target == &settings->secrets && text_equal(value, "none"))
            settings->secrets.count = 0;
        else
            list_add_once(settings, target, value);
        return value;
    case OPTION_PATH_RULE:
    case OPTION_NAME_RULE:
        return rule_add(settings, option, value, folder, source);
    case OPTION_MAPPING:
        return mapping_add(settings, value, folder);
    case OPTION_TAGS:
        return tag_add(settings, value);
    default:
        return scalar_store(settings->arena, option, value, target);
    }
}

static const char *expected_value(struct arena *arena, const struct option_spec *option)
{
    switch (option->type) {
    case OPTION_SWITCH:
        return "on or off";
    case OPTION_NUMBER:
        return "a whole number from 0 up";
    case OPTION_SECONDS:
        return "a number of seconds above 0";
    case OPTION_CHOICE:
        return arena_printf(arena, "one of %s", text_replace(arena, option->argument, "|", ", "));
    case OPTION_TAGS:
        return "KEY=VALUE, with a key of letters, digits, '_', '.' and '-'";
    default:
        return option->argument;
    }
}

const char *option_try(struct settings *settings, const struct option_spec *option, const char *value,
                       const char *folder, const char *source)
{
    struct arena *arena = settings->arena;
    const char *stored = *value ? value_store(settings, option, arena_strdup(arena, value), folder, source) : NULL;
    if (!stored)
        return arena_printf(arena, "%s takes %s, not '%s'", option->name, expected_value(arena, option),
                            text_shorten(arena, value, 80));
    VECTOR_PUSH(arena, &settings->assignments, {option, stored, source});
    return NULL;
}

void option_assign(struct settings *settings, const struct option_spec *option, const char *value, const char *folder,
                   const char *source)
{
    const char *refusal = option_try(settings, option, value, folder, source);
    if (refusal)
        settings_problem(settings, source, "%s", refusal);
}

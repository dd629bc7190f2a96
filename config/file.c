#include "config/file.h"

#include "config/options.h"
#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/report/facts.h"

#include <ctype.h>
#include <ini.h>
#include <string.h>

struct reading {
    struct settings *settings;
    struct arena *arena;
    const char *path, *folder, *rest, *section;
    const char *entry; // the current line, whole
    enum config_trust trust;
    int line, section_line;
    bool is_section_new; // no key has followed its header yet
    struct buffer say;   // the latest hint's lines so far
};

static const char *source_at(const struct reading *reading, int line)
{
    return arena_printf(reading->arena, "%s:%d", reading->path, line);
}

static bool is_comment_start(const char *text)
{
    return *text == '#' || *text == ';';
}

// inih tells its handler neither the line nor that a section has begun, so both are counted here.
static char *line_next(char *line, int capacity, void *argument)
{
    struct reading *reading = argument;
    if (!*reading->rest)
        return NULL;
    size_t length = strcspn(reading->rest, "\r\n");
    const char *text = text_trim(reading->arena, arena_strndup(reading->arena, reading->rest, length));
    reading->rest += length;
    reading->rest += text_starts(reading->rest, "\r\n") ? 2 : *reading->rest != '\0';
    reading->line++;
    if (*text == '[') {
        reading->section_line = reading->line;
        reading->is_section_new = true;
    }
    // inih's rules are fixed when it is compiled: it cuts a line at 199 bytes, and finds comments inside quotes. So
    // it gets a stand-in for each entry, and entry_read takes the real one.
    reading->entry = text;
    bool is_entry = *text && *text != '[' && !is_comment_start(text);
    snprintf(line, (size_t)capacity - 1, "%s", is_entry ? "key = value" : text);
    return line;
}

static const char *name_clean(struct arena *arena, const char *name)
{
    char *clean = text_trim(arena, name);
    for (char *at = clean; *at; at++)
        *at = (char)(*at == '_' ? '-' : tolower((unsigned char)*at));
    return clean;
}

// Drops quotes and a trailing comment. Prose keeps its '#' and ';'.
static const char *value_clean(struct arena *arena, const char *value, bool is_prose)
{
    static const char *const quotes[][2] = {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}};
    value = text_trim(arena, text_replace(arena, value, "\u00a0", " "));
    for (size_t i = 0; i < COUNT_OF(quotes); i++) {
        const char *inside = text_after(value, quotes[i][0]), *end = inside ? strstr(inside, quotes[i][1]) : NULL;
        const char *after = end ? text_trim(arena, end + strlen(quotes[i][1])) : NULL;
        if (after && (!*after || is_comment_start(after)))
            return arena_strndup(arena, inside, (size_t)(end - inside));
    }
    for (const char *at = value; *at && !is_prose; at++)
        if (isspace((unsigned char)*at) && is_comment_start(at + 1))
            return text_trim(arena, arena_strndup(arena, value, (size_t)(at - value)));
    return value;
}

static void option_read(struct reading *reading, const char *key, const char *value, bool is_under_frames)
{
    struct settings *settings = reading->settings;
    const char *source = source_at(reading, reading->line);
    const struct option_spec *option = option_find(key);
    if (!option)
        settings_problem(settings, source, "unknown key '%s'; did you mean '%s'?", key, option_nearest(key));
    else if (is_under_frames && option->type != OPTION_PATH_RULE && option->type != OPTION_NAME_RULE)
        settings_problem(settings, source, "'%s' belongs under [options]", key);
    else if ((option->traits & FLAG_ONLY) || text_equal(key, "config"))
        settings_problem(settings, source, "'%s' cannot be set in a file; use --%s", key, key);
    else if (reading->trust == CONFIG_FOUND_UPWARD &&
             (!(option->traits & PROJECT_MAY_SET) || (text_equal(key, "secret") && text_equal(value, "none"))))
        settings_problem(settings, source,
                         "'%s' is ignored in a file found by searching upward; name the file with "
                         "--config or FAULTLINE_CONFIG",
                         key);
    else
        option_assign(settings, option, value, reading->folder, source);
}

static struct strings *conditions_for(struct hint *hint, const char *key)
{
    if (text_equal(key, "fact"))
        return &hint->facts;
    if (text_equal(key, "function"))
        return &hint->functions;
    if (text_equal(key, "exception"))
        return &hint->exceptions;
    return text_equal(key, "when") ? &hint->when : NULL;
}

static void fact_check(struct reading *reading, const char *condition)
{
    const char *word = condition + (*condition == '!');
    if (vocabulary_find(&fact_vocabulary, word) >= 0 || vocabulary_find(&kind_vocabulary, word) >= 0)
        return;
    struct strings known = {0};
    for (size_t i = FACT_NONE + 1; i < fact_vocabulary.count; i++)
        VECTOR_PUSH(reading->arena, &known, fact_vocabulary.words[i]);
    for (size_t i = KIND_OTHER + 1; i < kind_vocabulary.count; i++)
        VECTOR_PUSH(reading->arena, &known, kind_vocabulary.words[i]);
    settings_problem(reading->settings, source_at(reading, reading->line), "unknown fact '%s'; did you mean '%s'?",
                     word, text_nearest(word, known.items, known.count));
}

static void say_extend(struct reading *reading, struct hint *hint, const char *line)
{
    buffer_printf(&reading->say, "%s%s", hint->say ? " " : "", line);
    hint->say = reading->say.text;
}

static void hint_read(struct reading *reading, const char *name, const char *key, const char *value)
{
    static const char *const keys[] = {"when", "fact", "function", "exception", "say"};
    struct hints *hints = &reading->settings->hints;
    if (reading->is_section_new || !hints->count) {
        reading->say = buffer_in(reading->arena);
        VECTOR_PUSH(reading->arena, hints, {.name = name, .source = source_at(reading, reading->section_line)});
    }
    struct hint *hint = &hints->items[hints->count - 1];
    struct strings *conditions = conditions_for(hint, key);
    if (text_equal(key, "fact") && *value) {
        value = name_clean(reading->arena, value);
        fact_check(reading, value);
    }
    if (conditions && *value)
        VECTOR_PUSH(reading->arena, conditions, value);
    else if (text_equal(key, "say"))
        say_extend(reading, hint, value);
    else if (!conditions)
        settings_problem(reading->settings, source_at(reading, reading->line), "unknown key '%s'; did you mean '%s'?",
                         key, text_nearest(key, keys, COUNT_OF(keys)));
}

static int entry_read(void *argument, const char *raw_section, const char *stand_in_key, const char *stand_in_value)
{
    (void)stand_in_key, (void)stand_in_value;
    static const char *const sections[] = {"options", "frames", "paths", "hint NAME"};
    struct reading *reading = argument;
    struct arena *arena = reading->arena;
    const char *separator = reading->entry + strcspn(reading->entry, "=:");
    const char *raw_key = arena_strndup(arena, reading->entry, (size_t)(separator - reading->entry));
    if (reading->is_section_new || !reading->section)
        reading->section = name_clean(arena, raw_section);
    const char *section = reading->section, *hint = text_after(section, "hint");
    const char *key = name_clean(arena, value_clean(arena, raw_key, true));
    bool is_hint = hint && (!*hint || isspace((unsigned char)*hint));
    const char *value = *separator ? value_clean(arena, separator + 1, text_equal(key, "say")) : NULL;

    if (!value)
        settings_problem(reading->settings, source_at(reading, reading->line), "expected 'key = value', not '%s'",
                         text_shorten(arena, raw_key, 80));
    else if (!reading->section_line)
        settings_problem(reading->settings, source_at(reading, reading->line),
                         "'%s' comes before any section; put [options] or [frames] above it", key);
    else if (is_hint)
        hint_read(reading, text_trim(arena, hint), key, value);
    else if (text_equal(section, "paths"))
        option_read(reading, "map-path", arena_printf(arena, "%s=%s", value_clean(arena, raw_key, true), value), false);
    else if (text_among(section, "options frames"))
        option_read(reading, key, value, text_equal(section, "frames"));
    else
        settings_problem(reading->settings, source_at(reading, reading->section_line),
                         "unknown section [%s]; did you mean [%s]?", section,
                         text_nearest(section, sections, COUNT_OF(sections)));
    reading->is_section_new &= !value;
    return 1;
}

// A later hint replaces an earlier one of its name, which loses that.
static void hints_replace(struct settings *settings)
{
    SCOPED_ARENA(arena);
    struct table latest = {0};
    FOR_EACH (hint, &settings->hints) {
        struct hint **earlier = (struct hint **)table_text_slot(arena, &latest, hint->name);
        if (*earlier && *hint->name)
            (*earlier)->name = NULL;
        *earlier = hint;
    }
}

static void hints_check(struct settings *settings)
{
    size_t kept = 0;
    FOR_EACH (hint, &settings->hints) {
        bool has_condition = hint->when.count || hint->facts.count || hint->functions.count || hint->exceptions.count;
        if (hint->name && (!hint->say || (*hint->say && !has_condition)))
            settings_problem(settings, hint->source,
                             "a hint needs both 'say' and a condition, such as 'when' or 'fact'");
        else if (hint->name && *hint->say)
            settings->hints.items[kept++] = *hint;
    }
    settings->hints.count = kept;
}

static void config_text_read(struct settings *settings, const char *text, const char *path, enum config_trust trust)
{
    struct reading reading = {
        .settings = settings,
        .arena = settings->arena,
        .path = path,
        .folder = path_folder(settings->arena, path),
        .rest = text + byte_order_mark_size(text),
        .trust = trust,
    };
    int bad_line = ini_parse_stream(line_next, &reading, entry_read, &reading);
    if (bad_line > 0)
        settings_problem(settings, source_at(&reading, bad_line), "this section header lacks its ']'");
    hints_replace(settings);
    hints_check(settings);
}

void config_file_read(struct settings *settings, const char *path, enum config_trust trust)
{
    struct buffer content = buffer_in(settings->arena);
    struct error error;
    VECTOR_PUSH(settings->arena, &settings->files, path);
    if (!file_read(path, CONFIG_FILE_MAX, &content, &error))
        VECTOR_PUSH(settings->arena, &settings->problems, arena_strdup(settings->arena, error.message));
    else if (strlen(content.text) != content.length)
        settings_problem(settings, path, "holds NUL bytes, as UTF-16 does; save it as UTF-8");
    else
        config_text_read(settings, content.text, path, trust);
}

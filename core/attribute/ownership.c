#include "core/attribute/ownership.h"

#include "config/options.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/report/interpreter.h"

#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

// Most patterns fail in their plain start. fnmatch would first convert both texts to wide characters.
static bool pattern_matches(const char *pattern, const char *text, int flags)
{
    return strncmp(pattern, text, strcspn(pattern, "*?[\\")) == 0 && fnmatch(pattern, text, flags) == 0;
}

static bool glob_matches(const char *pattern, const char *path)
{
    if (!path)
        return false;
    return strchr(pattern, '/') ? pattern_matches(pattern, path, FNM_LEADING_DIR)
                                : pattern_matches(pattern, path_name(path), 0);
}

static bool name_matches(const struct rule *rule, const struct code_identity *code)
{
    if (rule->type == RULE_GLOB)
        return glob_matches(rule->pattern, code->file) || glob_matches(rule->pattern, code->module);
    return (rule->type == RULE_FUNCTION || (rule->type == RULE_SYMBOL && !code->file)) && code->function &&
           pattern_matches(rule->pattern, code->function, 0);
}

// A project that itself lies in a folder called third_party is no dependency of its own.
static bool holds_start(const char *path, size_t folder_length, const char *start_directory)
{
    return start_directory && strncmp(start_directory, path, folder_length + 1) == 0;
}

// A star at the end stands for the rest of a name.
static size_t folder_match_length(const char *folder, const char *path, const char *start_directory)
{
    bool is_open = text_ends(folder, "*");
    size_t longest = 0, size = strlen(folder) - is_open;
    for (const char *at = path; size && (at = strchr(at, *folder)); at++) {
        if ((at != path && at[-1] != '/') || strncmp(at, folder, size) != 0)
            continue;
        size_t end = (size_t)(at - path) + size + (is_open ? strcspn(at + size, "/") : 0);
        if (path[end] == '/' && !holds_start(path, end, start_directory))
            longest = end;
    }
    return longest;
}

// A conda or virtual environment can be anywhere, and is known by what lies in its root. Of a virtual one's lib, only
// the interpreter's own folder counts, as that has a rule.
static bool is_in_environment(const char *path, const char *start_directory)
{
    static const char *const parts[][2] = {
        {"/lib/", "conda-meta"}, {"/bin/", "conda-meta"}, {"/include/", "conda-meta"}, {"/bin/", "pyvenv.cfg"}};
    SCOPED_ARENA(arena);
    for (size_t i = 0; path && *path == '/' && i < COUNT_OF(parts); i++) {
        for (const char *at = path; (at = strstr(at, parts[i][0])); at++) {
            const char *root = arena_strndup(arena, path, (size_t)(at - path));
            if (!path_below(root, start_directory) &&
                access(arena_printf(arena, "%s/%s", root, parts[i][1]), F_OK) == 0)
                return true;
        }
    }
    return false;
}

// These have no pattern, and yield to any rule that has.
static const struct rule *patternless_rule(const struct code_identity *code, const char *start_directory)
{
    static const struct rule interpreter = {RULE_PREFIX, .built_in = true, .pattern = "an interpreter",
                                            .source = SOURCE_BUILT_IN},
                             environment = {RULE_PREFIX, .built_in = true, .pattern = "a conda or virtual environment",
                                            .source = SOURCE_BUILT_IN};
    if (code->is_interpreter || interpreter_of_module(code->module))
        return &interpreter;
    return is_in_environment(code->file, start_directory) || is_in_environment(code->module, start_directory)
               ? &environment
               : NULL;
}

static size_t prefix_match_length(const struct rule *rule, const char *path, const char *start_directory)
{
    if (!path)
        return 0;
    if (rule->type == RULE_FOLDER)
        return folder_match_length(rule->pattern, path, start_directory);
    if (rule->type == RULE_PREFIX && path_below(rule->pattern, path))
        return strlen(rule->pattern);
    return rule->type == RULE_PREFIX && path_below(rule->real_pattern, path) ? strlen(rule->real_pattern) : 0;
}

static size_t rule_match_length(const struct rule *rule, const struct code_identity *code, const char *start_directory)
{
    size_t by_file = prefix_match_length(rule, code->file, start_directory);
    size_t by_module = prefix_match_length(rule, code->module, start_directory);
    return by_file > by_module ? by_file : by_module;
}

const struct rule *rules_decide(const struct settings *settings, const struct code_identity *code,
                                const struct strings *extra_paths)
{
    static const struct rule run_time_rule = {.type = RULE_PREFIX, .pattern = "", .source = "set by the program"};
    const struct rule *by_name = NULL, *by_prefix = NULL;
    size_t longest = 1;
    FOR_EACH (rule, &settings->rules) {
        if ((!by_name || (rule->user && !by_name->user)) && name_matches(rule, code))
            by_name = rule;
        size_t length = rule_match_length(rule, code, settings->start_directory);
        if (length >= longest) {
            by_prefix = rule;
            longest = length;
        }
    }
    for (size_t i = 0; extra_paths && i < extra_paths->count; i++) {
        size_t length = rule_match_length(&(struct rule){.pattern = extra_paths->items[i]}, code, NULL);
        if (length > longest) {
            by_prefix = &run_time_rule;
            longest = length;
        }
    }
    if (by_name || by_prefix)
        return by_name ? by_name : by_prefix;
    return patternless_rule(code, settings->start_directory);
}

const char *rules_explain(const struct settings *settings, const char *path)
{
    const struct rule *rule = rules_decide(settings, &(struct code_identity){.file = path}, NULL);
    if (!rule)
        return arena_printf(settings->arena, "%s is user code: no rule matches it", path);
    const char *side = rule->user ? "user" : "framework";
    return arena_printf(settings->arena, "%s is %s code, by the rule %s%s = %s (%s)", path, side, side,
                        rule->type == RULE_FOLDER ? "-folder" : "", rule->pattern, rule->source);
}

bool module_is_runtime(const char *module)
{
    static const char *const prefixes[] = {"libc.so",  "libm.so",  "ld-linux",     "linux-vdso", "libstdc++",
                                           "libc++",   "libgcc_s", "libfaultline", "libasan",    "libtsan",
                                           "libubsan", "libc-2.",  "libm-2.",      "ld-2.",      "libpthread"};
    return module && text_starts_any(path_name(module), prefixes, COUNT_OF(prefixes));
}

bool rule_may_hide_plugin(const struct rule *rule, const char *module)
{
    bool is_by_place = rule && rule->built_in && (rule->type == RULE_PREFIX || rule->type == RULE_FOLDER);
    return is_by_place && module &&
           (path_below("/usr/local/lib", module) || text_contains(module, "/site-packages/") ||
            text_contains(module, "/dist-packages/") || text_contains(module, "/node_modules/"));
}

bool rules_want_lines(const void *context, const char *module)
{
    const struct settings *settings = context;
    const struct rule *decider = rules_decide(settings, &(struct code_identity){.module = module}, NULL);
    if (!decider || decider->user || settings->frames == FRAMES_ALL || rule_may_hide_plugin(decider, module))
        return true;
    // A rule may claim sources in a module that is hidden as a whole, such as an installed library of the user's.
    FOR_EACH (rule, &settings->rules)
        if (rule->user && !rule->built_in)
            return !module_is_runtime(module);
    return false;
}

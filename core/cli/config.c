// faultline config
#include "config/options.h"
#include "core/analyze/analyze.h"
#include "core/analyze/rules.h"
#include "core/base/error.h"
#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/cli/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *preload_list(const struct settings *settings)
{
    struct arena *arena = settings->arena;
    struct strings libraries = {0};
    const char *names[] = {"libfaultline.so", settings->errors ? "libfaultline-errors.so" : NULL,
                           settings->heap ? "libfaultline-heap.so" : NULL};
    for (size_t i = 0; i < COUNT_OF(names) && !settings->disable; i++) {
        const char *path = names[i] ? path_installed(arena, arena_printf(arena, "lib/%s", names[i])) : NULL;
        if (path && (!file_exists(path) || strpbrk(path, " :"))) {
            complain("%s %s", path,
                     file_exists(path) ? "cannot be preloaded: LD_PRELOAD allows no space or colon in a path"
                                       : "is missing");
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
        if (**other && !is_ours)
            VECTOR_PUSH(arena, &libraries, *other);
    }
    return strings_join(arena, &libraries, ":");
}

static void path_explain(const struct settings *settings)
{
    struct arena *arena = settings->arena;
    const char *path = source_locate(settings, arena, settings->explain, NULL);
    const struct rule *rule = rules_decide(settings, &(struct code_identity){.file = path}, NULL);
    if (!rule) {
        printf("%s is user code: no rule matches it\n", text_printable(arena, path));
        return;
    }
    const char *side = rule->user ? "user" : "framework";
    puts(text_printable(arena, arena_printf(arena, "%s is %s code, by the rule %s%s = %s (%s)", path, side, side,
                                            rule->type == RULE_FOLDER ? "-folder" : "", rule->pattern, rule->source)));
}

static void assignment_print(struct arena *arena, const struct assignment *assignment)
{
    const char *quote = strpbrk(assignment->value, "#;") ? "\"" : "";
    const char *text = arena_printf(arena, "%s = %s%s%s", assignment->option->name, quote, assignment->value, quote);
    printf("%-48s # %s\n", text_printable(arena, text), text_printable(arena, assignment->source));
}

// In the form of a config file.
static void settings_print(const struct settings *settings)
{
    struct arena *arena = settings->arena;
    FOR_EACH (file, &settings->files)
        printf("# read %s\n", text_printable(arena, *file));
    puts("[options]");
    for (int lists = 0; lists < 2; lists++) {
        for (const struct option_spec *option = option_specs; option < option_specs + option_count; option++) {
            const struct assignment *last = NULL;
            FOR_EACH (assignment, &settings->assignments) {
                if (assignment->option != option || option_is_repeatable(option) != lists ||
                    text_equal(option->name, "config"))
                    continue;
                if (lists)
                    assignment_print(arena, assignment);
                last = assignment;
            }
            if (last && !lists)
                assignment_print(arena, last);
        }
    }
    FOR_EACH (hint, &settings->hints) {
        printf("\n# %s\n[hint %s]\n", text_printable(arena, hint->source), text_printable(arena, hint->name));
        FOR_EACH (word, &hint->when)
            printf("when = %s\n", text_printable(arena, *word));
        printf("say = %s\n", text_printable(arena, hint->say));
    }
}

int command_config(struct invocation *invocation)
{
    const struct settings *settings = invocation->settings;
    if (settings->preload) {
        const char *list = preload_list(settings);
        return list && puts(list) >= 0 ? 0 : EXIT_USAGE;
    }
    if (settings->explain)
        path_explain(settings);
    else
        settings_print(settings);
    return settings->problems.count ? EXIT_USAGE : 0;
}

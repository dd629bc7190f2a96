#include "config/print.h"

#include "config/built_in.h"
#include "config/options.h"
#include "core/base/text.h"

#include <stdio.h>
#include <string.h>

static void assignment_print(struct arena *arena, const struct assignment *assignment)
{
    const char *quote = strpbrk(assignment->value, "#;") ? "\"" : "";
    const char *text = arena_printf(arena, "%s = %s%s%s", assignment->option->name, quote, assignment->value, quote);
    printf("%-48s # %s\n", text_printable(arena, text), text_printable(arena, assignment->source));
}

// Of an option that is not repeatable, only the last counts.
static void option_print(const struct settings *settings, const struct option_spec *option)
{
    const struct assignment *last = NULL;
    for (const struct built_in_entry *entry = built_in_entries; entry->key; entry++)
        if (text_equal(entry->key, option->name))
            assignment_print(settings->arena, &(struct assignment){option, entry->value, SOURCE_BUILT_IN});
    FOR_EACH (assignment, &settings->assignments) {
        if (assignment->option == option && option_is_repeatable(option))
            assignment_print(settings->arena, assignment);
        else if (assignment->option == option)
            last = assignment;
    }
    if (last && !text_equal(option->name, "config"))
        assignment_print(settings->arena, last);
}

static void conditions_print(struct arena *arena, const char *key, const struct strings *conditions)
{
    FOR_EACH (condition, conditions)
        printf("%s = %s\n", key, text_printable(arena, *condition));
}

void settings_print(const struct settings *settings)
{
    struct arena *arena = settings->arena;
    FOR_EACH (file, &settings->files)
        printf("# read %s\n", text_printable(arena, *file));
    puts("[options]");
    for (size_t i = 0; i < option_count; i++)
        if (!option_is_repeatable(&option_specs[i]))
            option_print(settings, &option_specs[i]);
    for (size_t i = 0; i < option_count; i++)
        if (option_is_repeatable(&option_specs[i]))
            option_print(settings, &option_specs[i]);
    FOR_EACH (hint, &settings->hints) {
        printf("\n# %s\n[hint %s]\n", text_printable(arena, hint->source), text_printable(arena, hint->name));
        conditions_print(arena, "fact", &hint->facts);
        conditions_print(arena, "exception", &hint->exceptions);
        conditions_print(arena, "function", &hint->functions);
        conditions_print(arena, "when", &hint->when);
        printf("say = %s\n", text_printable(arena, hint->say));
    }
}

// config/compile-defaults has a parser of its own, which must agree with the real one.
#include "tests/support/harness.h"

#include "config/file.h"

#include <stdlib.h>

SUITE(built_in);

static const char *hint_text(const struct hint *hint)
{
    struct arena *arena = test_arena();
    return format("%s: %s; %s; %s; %s; %s", hint->name, hint->say, strings_join(arena, &hint->facts, ","),
                  strings_join(arena, &hint->functions, ","), strings_join(arena, &hint->exceptions, ","),
                  strings_join(arena, &hint->when, ","));
}

Test(built_in, the_tables_are_what_the_files_say)
{
    struct arena *arena = test_arena();
    const struct settings *compiled = settings_load(arena, &(struct settings_request){"/", .is_secure = true});
    struct settings parsed = {.arena = arena};
    config_file_read(&parsed, format("%s/config/defaults/rules.conf", getenv("ROOT")), CONFIG_CHOSEN);
    config_file_read(&parsed, format("%s/config/defaults/hints.conf", getenv("ROOT")), CONFIG_CHOSEN);
    cr_assert_str_empty(strings_join(arena, &parsed.problems, "\n"));
    cr_assert_str_eq(strings_join(arena, &compiled->secrets, ","), strings_join(arena, &parsed.secrets, ","));
    cr_assert(compiled->rules.count == parsed.rules.count && compiled->hints.count == parsed.hints.count);
    for (size_t i = 0; i < parsed.rules.count; i++) {
        const struct rule *ours = &compiled->rules.items[i], *wanted = &parsed.rules.items[i];
        cr_assert(ours->type == wanted->type && ours->user == wanted->user &&
                      text_equal(ours->pattern, wanted->pattern),
                  "%s, not %s", ours->pattern, wanted->pattern);
    }
    for (size_t i = 0; i < parsed.hints.count; i++)
        cr_assert_str_eq(hint_text(&compiled->hints.items[i]), hint_text(&parsed.hints.items[i]));
}

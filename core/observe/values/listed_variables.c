#include "core/observe/values/listed_variables.h"

#include "core/base/text.h"
#include "core/runtime/cxx/coroutine.h"
#include "core/source/lexer.h"
#include "core/value/format.h"
#include "core/value/layout.h"

#include <ctype.h>

enum { GLOBALS_MAX = 4, NAMES_ON_LINE_MAX = 32 };

// Names that start with two underscores or with one and a capital are the compiler's, as a coroutine's fields are.
static bool is_users(const struct place *place, const struct variable *variable)
{
    const char *name = variable->name;
    bool is_reserved = name[0] == '_' && (name[1] == '_' || isupper((unsigned char)name[1]));
    if (is_reserved || variable->is_declaration || variable_is_coroutine_state(variable))
        return false;
    return !variable->is_artificial || text_equal(name, "this") || variable_is_coroutine_argument(place, variable);
}

static bool is_on_line(const struct site *site, const char *line, const struct variable *variable)
{
    const struct report *report = site->examination->report;
    bool is_blamed = site->frame == report->culprit && text_equal(variable->name, report->expression);
    if (is_blamed || text_word(line, variable->name))
        return true;
    // A line uses `this` without naming it.
    const struct type *type = variable_declared_type(variable);
    return text_equal(variable->name, "this") && line_names_member(line, type_target(type));
}

// In a lambda, `this` is the closure, which may hold the `this` of the method around it.
static bool is_member_of_this(const struct site *site, const char *name)
{
    const struct variable *self = place_variable(site->place, "this");
    const struct type *owner = self ? type_complete(type_target(variable_declared_type(self))) : NULL;
    struct member member;
    if (layout_member(owner, name, &member))
        return true;
    if (layout_member(owner, "this __this", &member))
        owner = type_complete(type_sort(member.type) == TYPE_POINTER ? type_target(member.type) : member.type);
    return type_is_declaration(owner) || layout_member(owner, name, &member);
}

// Other than after "." or "->".
static struct strings line_names(struct arena *arena, const char *line)
{
    struct strings names = {0};
    struct tokens tokens = {0};
    line_tokens_add(arena, line, 0, &tokens);
    for (size_t i = 0; i < tokens.count && names.count < NAMES_ON_LINE_MAX; i++)
        if (token_is_word(&tokens, i) && !token_is(&tokens, i - 1, ". ->"))
            strings_add_once(arena, &names, tokens.items[i].text);
    return names;
}

// Each goes by its whole name, because the line may mean another of that name, which the unit does not describe.
static void globals_add(const struct site *site, const char *line, struct variables *listed)
{
    struct arena *arena = site->examination->arena;
    struct strings names = line_names(arena, line);
    size_t limit = listed->count + GLOBALS_MAX;
    FOR_EACH (name, &names) {
        bool may_be_global = listed->count < limit && !place_variable(site->place, *name);
        const struct variable *global = may_be_global ? place_global(site->place, *name) : NULL;
        if (global && is_users(site->place, global) && !is_member_of_this(site, *name) &&
            variable_location(&site->machine, global).type == LOCATION_MEMORY)
            VECTOR_PUSH(arena, listed, *global)->name = global_qualified_name(arena, global);
    }
}

struct variables variables_choose(const struct site *site, const char *line)
{
    const struct place *place = site->place;
    struct arena *arena = site->examination->arena;
    const struct variables *all = place_variables(place);
    struct variables chosen = {0}, others = {0};
    FOR_EACH (variable, all) {
        struct variables *list = is_on_line(site, line, variable) ? &chosen : &others;
        if (list->count < FRAME_VALUES_MAX && is_users(place, variable) &&
            place_variable(place, variable->name) == variable)
            VECTOR_PUSH(arena, list, *variable);
    }
    globals_add(site, line, &chosen);
    FOR_EACH (variable, &others)
        VECTOR_PUSH(arena, &chosen, *variable);
    chosen.count = chosen.count < FRAME_VALUES_MAX ? chosen.count : FRAME_VALUES_MAX;
    return chosen;
}

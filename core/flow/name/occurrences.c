#include "core/flow/name/occurrences.h"

#include "core/base/text.h"
#include "core/flow/name/naming.h"

#include <ctype.h>
#include <stdlib.h>

enum { OCCURRENCES_MAX = 64 };

struct search {
    const struct statement *statement;
    const struct tokens *tokens;
    const struct path *marked;
    struct arena *arena;
    bool ignores_changes;
};

enum agreement { DISAGREES, MAY_AGREE, AGREES };

bool range_holds_place(const struct tokens *tokens, struct token_range range, int line, int column)
{
    for (size_t i = range.start; i < range.end && i < tokens->count; i++)
        if (tokens->items[i].line == line && tokens->items[i].column == column)
            return true;
    return false;
}

static bool token_number(const struct search *search, size_t index, uint64_t *number)
{
    const struct site *site = search->statement->site;
    const char *text = search->tokens->items[index].text;
    if (isdigit((unsigned char)*text)) {
        *number = strtoull(text, NULL, 0);
        return true;
    }
    const struct variable *variable = site ? place_variable(site->place, text) : NULL;
    if (!variable)
        return false;
    struct value value = value_of_variable(&site->machine, variable);
    return value_number(site->machine.target, &value, number);
}

// A number or a variable, or the sum or difference of two.
static bool written_number(const struct search *search, struct token_range range, uint64_t *number)
{
    uint64_t second = 0;
    bool is_sum = range.end - range.start == 3 && token_is(search->tokens, range.start + 1, "+ -");
    if ((!is_sum && range.end - range.start != 1) || !token_number(search, range.start, number) ||
        (is_sum && !token_number(search, range.start + 2, &second)))
        return false;
    *number += token_is(search->tokens, range.start + 1, "-") ? -second : second;
    return true;
}

static enum agreement index_agreement(const struct search *search, const struct path *step, struct token_range range)
{
    const char *written =
        text_replace(search->arena, tokens_text(search->arena, search->tokens, range.start, range.end), " ", "");
    if (step->step == STEP_INDEX && step->name && text_equal(written, text_replace(search->arena, step->name, " ", "")))
        return AGREES;
    uint64_t used = 0, number;
    bool is_known =
        step->index ? linear_value(search->statement->scope, step->index, &used) : step->step == STEP_FOLLOW;
    if (!is_known || !written_number(search, range, &number))
        return MAY_AGREE;
    return number == used ? AGREES : DISAGREES;
}

static void occurrence_add(const struct search *search, struct occurrence found, struct occurrences *into)
{
    if (into->count < OCCURRENCES_MAX)
        VECTOR_PUSH(search->arena, into, found);
}

static bool is_call_bracket(const struct tokens *tokens, size_t index)
{
    return (token_is_word(tokens, index - 1) && !token_is(tokens, index - 1, "return else do case throw")) ||
           token_is(tokens, index - 1, "] >");
}

// Takes in parentheses that only group it.
static struct occurrence parentheses_absorb(const struct tokens *tokens, struct occurrence found)
{
    while (!found.awaits_arrow && token_is(tokens, found.whole.start - 1, "(") &&
           token_is(tokens, found.whole.end, ")") && !is_call_bracket(tokens, found.whole.start - 1))
        found.whole = (struct token_range){found.whole.start - 1, found.whole.end + 1};
    return found;
}

// `opening` is the bracket before the index.
static void index_match(const struct search *search, const struct path *step, struct occurrence owner, size_t opening,
                        struct occurrences *into)
{
    size_t closing = token_partner(search->tokens, opening);
    if (closing == SIZE_MAX)
        return;
    enum agreement agreement = index_agreement(search, step, (struct token_range){opening + 1, closing});
    owner.whole.end = closing + 1;
    owner.has_unsure_index |= agreement == MAY_AGREE;
    if (agreement != DISAGREES)
        occurrence_add(search, owner, into);
}

// The index of the name after the owner's "." or "->", or SIZE_MAX.
static size_t selected_name(const struct tokens *tokens, const struct occurrence *owner)
{
    if (owner->whole.start == owner->whole.end) // `this` is not written
        return owner->whole.end;
    return token_is(tokens, owner->whole.end, owner->awaits_arrow ? "->" : ".") ? owner->whole.end + 1 : SIZE_MAX;
}

static void plain_method_match(const struct search *search, struct occurrence owner, const char *names,
                               struct occurrences *into)
{
    size_t name = selected_name(search->tokens, &owner);
    if (!token_is(search->tokens, name, names) || !token_is(search->tokens, name + 1, "(") ||
        !token_is(search->tokens, name + 2, ")"))
        return;
    owner.whole.end = name + 3;
    owner.awaits_arrow = false;
    occurrence_add(search, owner, into);
}

static void follow_match(const struct search *search, const struct path *step, struct occurrence owner,
                         struct occurrences *into)
{
    const struct tokens *tokens = search->tokens;
    struct occurrence followed = owner;
    if (owner.whole.start == owner.whole.end || token_is(tokens, owner.whole.end, "->")) {
        followed.awaits_arrow = true;
        occurrence_add(search, followed, into);
    } else if (token_is(tokens, owner.whole.end, "[")) {
        index_match(search, step, owner, owner.whole.end, into);
    } else if (token_is(tokens, owner.whole.start - 1, "*") && !token_is(tokens, owner.whole.end, ". (")) {
        followed.whole.start--;
        occurrence_add(search, followed, into);
    }
    plain_method_match(search, owner, "value", into);
}

static void element_match(const struct search *search, const struct path *step, struct occurrence owner,
                          struct occurrences *into)
{
    const struct tokens *tokens = search->tokens;
    size_t name = selected_name(tokens, &owner);
    if (!owner.awaits_arrow && token_is(tokens, owner.whole.end, "["))
        index_match(search, step, owner, owner.whole.end, into);
    if (step->index && linear_is_zero(step->index))
        plain_method_match(search, owner, "front", into);
    owner.awaits_arrow = false;
    if (token_is(tokens, name, "at") && token_is(tokens, name + 1, "("))
        index_match(search, step, owner, name + 1, into);
}

static void selection_match(const struct search *search, const struct path *step, struct occurrence owner,
                            struct occurrences *into)
{
    const struct tokens *tokens = search->tokens;
    size_t name = selected_name(tokens, &owner);
    if (!token_is(tokens, name, step->name))
        return;
    owner.awaits_arrow = false;
    owner.whole.end = name + 1;
    if (step->step == STEP_MEMBER)
        occurrence_add(search, owner, into);
    else if (!step->has_arguments && token_is(tokens, name + 1, "(") && token_is(tokens, name + 2, ")"))
        occurrence_add(search,
                       (struct occurrence){{owner.whole.start, name + 3}, owner.marked, false, owner.has_unsure_index},
                       into);
    else if (token_is(tokens, name + 1, "("))
        index_match(search, step, owner, name + 1, into);
}

static void step_match(const struct search *search, const struct path *step, struct occurrence owner,
                       struct occurrences *into)
{
    struct occurrence grouped = parentheses_absorb(search->tokens, owner);
    if (step->step == STEP_MEMBER || step->step == STEP_METHOD) {
        selection_match(search, step, grouped, into);
    } else if (step->step == STEP_FOLLOW) {
        follow_match(search, step, grouped, into);
    } else if (step->step == STEP_INDEX) {
        element_match(search, step, grouped, into);
    } else {
        occurrence_add(search, owner, into);
        plain_method_match(search, grouped, "get data c_str load", into);
    }
}

// Back over "a.b->" or "space::", which says whose function or variable it is.
static size_t qualifiers_start(const struct tokens *tokens, size_t start, const char *separators)
{
    while (token_is(tokens, start - 1, separators)) {
        size_t before = start - 2;
        while (token_is(tokens, before, ") ]") && token_partner(tokens, before) != SIZE_MAX)
            before = token_partner(tokens, before) - 1;
        if (!token_is_word(tokens, before) || token_is(tokens, before, "return"))
            return token_is(tokens, start - 1, "::") ? start : before + 1;
        start = before;
    }
    return start;
}

// Past a "<...>" that starts at the index, if one does.
static size_t template_arguments_end(const struct tokens *tokens, size_t start)
{
    int depth = 0;
    for (size_t at = start; at < tokens->count && !token_is(tokens, at, "; ( ) && ||"); at++) {
        depth += token_is(tokens, at, "<") - token_is(tokens, at, ">");
        if (depth <= 0)
            return at == start ? start : at + 1;
    }
    return start;
}

static void call_match(const struct search *search, const struct path *call, size_t name, struct occurrences *into)
{
    size_t opening = template_arguments_end(search->tokens, name + 1);
    size_t closing = token_is(search->tokens, opening, "(") ? token_partner(search->tokens, opening) : SIZE_MAX;
    if (closing == SIZE_MAX)
        return;
    struct token_range whole = {qualifiers_start(search->tokens, name, ". -> ::"), closing + 1};
    // Compilers put a call at its start, its name or its bracket.
    bool is_placed =
        range_holds_place(search->tokens, (struct token_range){whole.start, opening + 1}, call->line, call->column);
    occurrence_add(search, (struct occurrence){.whole = whole, .has_unsure_index = !is_placed}, into);
}

static void root_match(const struct search *search, const struct path *root, size_t index, struct occurrences *into)
{
    const struct tokens *tokens = search->tokens;
    bool is_selected = token_is(tokens, index - 1, ". ->");
    if (path_is_this(root) && token_is_word(tokens, index) && !is_selected && !token_is(tokens, index, "this") &&
        root != search->marked)
        occurrence_add(search, (struct occurrence){.whole = {index, index}}, into);
    if (!token_is(tokens, index, root->name))
        return;
    if (root->step == STEP_CALL) {
        call_match(search, root, index, into);
        return;
    }
    // p++ is what p was.
    bool is_stepped = token_is(tokens, index + 1, "++ --");
    bool has_changed = root->has_changed && !search->ignores_changes;
    struct token_range whole = {qualifiers_start(tokens, index, "::"), index + 1 + (has_changed && is_stepped)};
    if (!is_selected && (!has_changed || is_stepped))
        occurrence_add(search, (struct occurrence){.whole = whole}, into);
}

static struct occurrences path_match(const struct search *search, const struct path *path)
{
    struct occurrences found = {0};
    if (path->owner && !path_is_this(path)) {
        struct occurrences owners = path_match(search, path->owner);
        FOR_EACH (owner, &owners)
            step_match(search, path, *owner, &found);
    } else {
        for (size_t index = 0; index < search->tokens->count; index++)
            root_match(search, path, index, &found);
    }
    FOR_EACH (occurrence, &found)
        if (path == search->marked)
            occurrence->marked = occurrence->whole;
    return found;
}

struct occurrences occurrences_of(const struct statement *statement, const struct path *path, const struct path *marked)
{
    struct search search = {statement, &statement->tokens, marked, statement->scope->activation->arena, false};
    return path_match(&search, path);
}

bool statement_spells(const struct statement *statement, const struct path *path)
{
    struct search search = {statement, &statement->tokens, path, statement->scope->activation->arena, true};
    return path_match(&search, path).count;
}

#include "core/flow/name/spelling.h"

#include "core/base/text.h"
#include "core/flow/name/doubts.h"

// What speaks for a name, the weightiest first.
enum {
    MERIT_UNDOUBTED = 64,
    MERIT_SURE_INDEX = 32,
    MERIT_ACCESS = 16, // the statement has the very access, and not only the value
    MERIT_STANDING = 8,
    MERIT_COLUMN = 4,
    MERIT_LINE = 2,
    MERIT_SPELLED = 1,
};

struct choice {
    struct name name;
    int merit;
    bool is_tied; // with another that need not be true if this one is

    // Of the occurrences that nothing but their spelling speaks for.
    bool is_unsure, has_several_unsure;
    const char *unsure_text;
};

static struct arena *arena_of(const struct statement *statement)
{
    return statement->scope->activation->arena;
}

// Of two occurrences of one name. A call's arguments follow its column, and any other access starts before it.
static bool is_better_placed(const struct statement *statement, const struct name *later, const struct name *earlier)
{
    const struct token *tokens = statement->tokens.items;
    if (statement->scope->activation->is_in_call)
        return tokens[earlier->range.start].column < statement->column;
    return tokens[later->range.start].column <= statement->column;
}

static void occurrence_consider(const struct statement *statement, const struct candidate *candidate,
                                const struct occurrence *occurrence, int merit, struct choice *choice)
{
    const struct tokens *tokens = &statement->tokens;
    struct token_range marked = occurrence->marked;
    if (marked.start == marked.end || token_is_unevaluated(tokens, marked.start))
        return;
    // The statement only gives it the value.
    if (candidate->needs_spelling && !merit && token_is(tokens, occurrence->whole.end, "="))
        return;
    bool is_at_column = range_holds_place(tokens, occurrence->whole, statement->line, statement->column);
    bool is_firm = path_root(candidate->path)->standing > STANDING_DOUBTFUL && !candidate->needs_access;
    merit += path_root(candidate->path)->standing == STANDING_DOUBTFUL ? 0 : MERIT_UNDOUBTED;
    merit += MERIT_SPELLED + (occurrence->has_unsure_index ? 0 : MERIT_SURE_INDEX) + (is_firm ? MERIT_STANDING : 0) +
             (is_at_column ? MERIT_COLUMN : 0) + (tokens->items[marked.start].line == statement->line ? MERIT_LINE : 0);
    struct name name = {tokens_text(arena_of(statement), tokens, marked.start, marked.end),
                        candidate->path,
                        candidate->term,
                        candidate->value,
                        true,
                        marked};
    if (occurrence->has_unsure_index) {
        choice->has_several_unsure |= choice->unsure_text && !text_equal(choice->unsure_text, name.text);
        choice->unsure_text = name.text;
    }
    if (merit > choice->merit) {
        choice->name = name;
        choice->merit = merit;
        choice->is_tied = false;
        choice->is_unsure = occurrence->has_unsure_index;
    } else if (merit == choice->merit && !text_equal(name.text, choice->name.text)) {
        choice->is_tied |= !is_firm;
    } else if (merit == choice->merit && is_better_placed(statement, &name, &choice->name)) {
        choice->name = name;
    }
}

// The access was made from a copy of the path, which has another type or an address.
static const struct path *path_at_length(const struct path *access, const struct path *path)
{
    while (access && access->owner != path->owner)
        access = access->owner;
    return access;
}

static struct choice spelled_choice(const struct statement *statement, const struct candidates *candidates)
{
    struct choice choice = {0};
    FOR_EACH (candidate, candidates) {
        if (candidate_is_in_doubt(statement, candidate))
            continue;
        FOR_EACH (access, &candidate->accesses) {
            struct occurrences found = occurrences_of(statement, *access, path_at_length(*access, candidate->path));
            FOR_EACH (occurrence, &found)
                occurrence_consider(statement, candidate, occurrence, MERIT_ACCESS, &choice);
        }
        if (candidate->needs_access)
            continue;
        struct occurrences found = occurrences_of(statement, candidate->path, candidate->path);
        FOR_EACH (occurrence, &found)
            occurrence_consider(statement, candidate, occurrence, 0, &choice);
    }
    return choice;
}

// A union's members, for one, can be told apart only if the access fits the type of just one.
static bool has_rival(const struct statement *statement, const struct candidates *candidates, const struct name *name,
                      bool is_accessed)
{
    FOR_EACH (candidate, candidates) {
        if (candidate->needs_spelling || (is_accessed && !candidate->accesses.count))
            continue;
        const struct path *root = path_root(candidate->path);
        const char *text = path_text(arena_of(statement), candidate->path);
        // Two views of a union may lead to members that are alike.
        bool is_alike =
            text_equal(candidate->path->name, name->path->name) && candidate->path->type == name->path->type;
        if (!is_alike && root->variable && root->variable == path_root(name->path)->variable &&
            candidate->value == name->value && text && !text_equal(text, name->text) &&
            candidate->path->step == name->path->step && candidate->path->step == STEP_MEMBER)
            return true;
    }
    return false;
}

static struct name unspelled_choice(const struct statement *statement, const struct candidates *candidates)
{
    FOR_EACH (candidate, candidates) {
        struct name name = {.text = path_text(arena_of(statement), candidate->path),
                            .path = candidate->path,
                            .term = candidate->term,
                            .value = candidate->value};
        if (name.text && candidate_may_go_unspelled(statement, candidate) &&
            !has_rival(statement, candidates, &name, candidate->accesses.count))
            return name;
    }
    return (struct name){0};
}

struct name name_choose(const struct statement *statement, const struct candidates *candidates)
{
    struct choice choice = spelled_choice(statement, candidates);
    if (choice.name.text && name_is_overtaken(statement, candidates, &choice.name))
        return (struct name){0};
    bool is_ambiguous = choice.is_tied || (choice.is_unsure && choice.has_several_unsure);
    return choice.name.text && !is_ambiguous ? choice.name : unspelled_choice(statement, candidates);
}

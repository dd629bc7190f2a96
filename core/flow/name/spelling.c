#include "core/flow/name/spelling.h"

#include "core/base/text.h"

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

// The compiler has decided the test of a constant pointer, and may have dropped the access that it guards.
static bool is_tested_constant(const struct statement *statement, const struct candidate *candidate)
{
    if (path_root(candidate->path)->standing != STANDING_CONSTANT)
        return false;
    const struct tokens *tokens = &statement->tokens;
    struct occurrences found = occurrences_of(statement, candidate->path, candidate->path);
    FOR_EACH (occurrence, &found) {
        size_t start = occurrence->whole.start, end = occurrence->whole.end;
        const struct token *token = &tokens->items[start];
        if (statement->column &&
            (token->line > statement->line || (token->line == statement->line && token->column > statement->column)))
            continue; // it guards only what follows it
        bool is_condition = token_is(tokens, start - 2, "if while") || token_is(tokens, start - 1, "! && ||");
        if (token_is(tokens, end, "? && || == !=") || (is_condition && token_is(tokens, end, ")")))
            return true;
    }
    return false;
}

// An optimiser keeps in a register what an earlier statement has read or called for. That is no name in this one.
static bool is_made_elsewhere(const struct statement *statement, const struct candidate *candidate)
{
    struct activation *activation = statement->scope->activation;
    const struct term *source = candidate->term ? term_source(activation, candidate->term).term : NULL;
    if (!source || path_is_local(candidate->path) || (source->sort != TERM_LOAD && source->sort != TERM_RESULT))
        return false;
    const struct place *place = place_in_call(activation, source->node, statement->scope->place);
    const struct tokens *tokens = &statement->tokens;
    return !place || place->line < tokens->items[0].line || place->line > tokens->items[tokens->count - 1].line;
}

// Whether the statement spells a pointer that DWARF has lost, and that may be the one that was used in place of
// `other`.
static bool spells_lost_pointer(const struct statement *statement, const struct variable *other)
{
    struct scope *scope = statement->scope;
    const struct tokens *tokens = &statement->tokens;
    for (size_t i = 0; i < tokens->count; i++) {
        bool may_be_variable = token_is_word(tokens, i) && !token_is(tokens, i - 1, ". ->");
        const struct variable *variable = may_be_variable ? place_variable(scope->place, tokens->items[i].text) : NULL;
        enum type_sort sort = variable ? type_sort(variable_declared_type(variable)) : TYPE_NONE;
        if ((sort == TYPE_POINTER || sort == TYPE_REFERENCE) && variable != other && !scope_places(scope, variable))
            return true;
    }
    return false;
}

// After `node = node->next` on an earlier line, the value is no longer what the source calls `node->next`.
static bool may_be_stale(const struct statement *statement, const struct candidate *candidate)
{
    return path_root(candidate->path)->may_have_changed && statement->tokens.count &&
           is_made_elsewhere(statement, candidate);
}

// It leads from one node of a list or a tree to another.
static bool is_step_along(const struct path *path)
{
    const struct path *root = path_root(path);
    return root != path && type_sort(path->type) == TYPE_POINTER && type_target(path->type) == type_target(root->type);
}

static bool is_in_doubt(const struct statement *statement, const struct candidate *candidate)
{
    const struct path *root = path_root(candidate->path);
    if (candidate->needs_access && is_tested_constant(statement, candidate))
        return true;
    // A variable that DWARF places only later may get the value from the next statement.
    bool is_late = root == candidate->path && candidate->needs_spelling && root->standing == STANDING_DOUBTFUL &&
                   !root->has_changed;
    if (is_late)
        return spells_lost_pointer(statement, root->variable);
    return is_step_along(candidate->path) && may_be_stale(statement, candidate);
}

// DWARF may show the next statement's `node = node->next` as done, while this one's access of `node->next->key` is
// still to come. Then `node` holds the value, and is not what was used.
static bool is_overtaken(const struct statement *statement, const struct candidates *candidates,
                         const struct name *name)
{
    const struct tokens *tokens = &statement->tokens;
    if (name->path->step != STEP_VARIABLE)
        return false;
    for (size_t i = 0; i < tokens->count; i++)
        if (token_is(tokens, i, name->path->name) && token_is(tokens, i + 1, "="))
            return false;
    FOR_EACH (candidate, candidates) {
        if (!candidate->path->owner || path_root(candidate->path)->variable != name->path->variable ||
            is_made_elsewhere(statement, candidate))
            continue;
        FOR_EACH (access, &candidate->accesses)
            if (statement_spells(statement, *access))
                return true;
    }
    return false;
}

static struct choice spelled_choice(const struct statement *statement, const struct candidates *candidates)
{
    struct choice choice = {0};
    FOR_EACH (candidate, candidates) {
        if (is_in_doubt(statement, candidate))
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

// An optimiser reaches a member from its neighbour's address, and a cast does so too. That can look like an index.
static bool has_index_off_pointer(const struct path *path)
{
    for (; path->owner; path = path->owner)
        if (path->step == STEP_INDEX && path->index && path->index->constant && path->owner->step != STEP_FIRST &&
            type_sort(path->owner->type) == TYPE_POINTER && type_sort(path->type) == TYPE_STRUCT)
            return true;
    return false;
}

static bool is_followed(const struct tokens *tokens, const char *pointer)
{
    for (size_t i = 0; i < tokens->count; i++)
        if (token_is(tokens, i, pointer) && token_is(tokens, i + 1, "->") && !token_is(tokens, i - 1, ". ->"))
            return true;
    return false;
}

// Behind a macro or an inlined accessor, or without the source.
static bool may_go_unspelled(const struct statement *statement, const struct candidate *candidate)
{
    const struct path *root = path_root(candidate->path);
    if (candidate->needs_access || candidate->needs_spelling || root->has_changed ||
        root->standing <= STANDING_DOUBTFUL)
        return false;
    if (!statement->tokens.count)
        return true;
    if (has_index_off_pointer(candidate->path) || may_be_stale(statement, candidate))
        return false;
    // DWARF may also lag behind such a step, and give its load the line that uses the new node.
    if (is_step_along(candidate->path) && !path_is_this(root) &&
        (is_made_elsewhere(statement, candidate) || is_followed(&statement->tokens, root->name)))
        return false;
    if (path_is_this(root) || tokens_have(&statement->tokens, root->name))
        return true;
    if (root->standing == STANDING_HELD)
        return root == candidate->path && !spells_lost_pointer(statement, NULL);
    return !is_made_elsewhere(statement, candidate);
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
        if (name.text && may_go_unspelled(statement, candidate) &&
            !has_rival(statement, candidates, &name, candidate->accesses.count))
            return name;
    }
    return (struct name){0};
}

struct name name_choose(const struct statement *statement, const struct candidates *candidates)
{
    struct choice choice = spelled_choice(statement, candidates);
    if (choice.name.text && is_overtaken(statement, candidates, &choice.name))
        return (struct name){0};
    bool is_ambiguous = choice.is_tied || (choice.is_unsure && choice.has_several_unsure);
    return choice.name.text && !is_ambiguous ? choice.name : unspelled_choice(statement, candidates);
}

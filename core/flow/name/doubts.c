#include "core/flow/name/doubts.h"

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

// The load or the call that gave the candidate its value, or null.
static const struct term *origin_of(const struct statement *statement, const struct candidate *candidate)
{
    const struct term *source =
        candidate->term ? term_source(statement->scope->activation, candidate->term).term : NULL;
    return source && (source->sort == TERM_LOAD || source->sort == TERM_RESULT) ? source : NULL;
}

static const struct place *origin_place(const struct statement *statement, const struct term *origin)
{
    return place_in_call(statement->scope->activation, origin->node, statement->scope->place);
}

// An optimiser keeps in a register what an earlier statement has read or called for. That is no name in this one.
static bool is_made_elsewhere(const struct statement *statement, const struct candidate *candidate)
{
    const struct term *origin = origin_of(statement, candidate);
    if (!origin || path_is_local(candidate->path))
        return false;
    const struct place *place = origin_place(statement, origin);
    const struct tokens *tokens = &statement->tokens;
    return !place || place->line < tokens->items[0].line || place->line > tokens->items[tokens->count - 1].line;
}

// The pointer that the statement spells at this token, if DWARF has lost it here.
static const struct variable *lost_pointer_at(const struct statement *statement, size_t at)
{
    const struct tokens *tokens = &statement->tokens;
    if (!token_is_word(tokens, at) || token_is(tokens, at - 1, ". ->"))
        return NULL;
    const struct variable *variable = place_variable(statement->scope->place, tokens->items[at].text);
    enum type_sort sort = variable ? type_sort(variable_declared_type(variable)) : TYPE_NONE;
    bool is_pointer = sort == TYPE_POINTER || sort == TYPE_REFERENCE;
    return is_pointer && !scope_places(statement->scope, variable) ? variable : NULL;
}

// Such a pointer may be the one that was used in place of `other`.
static bool spells_lost_pointer(const struct statement *statement, const struct variable *other)
{
    for (size_t i = 0; i < statement->tokens.count; i++) {
        const struct variable *lost = lost_pointer_at(statement, i);
        if (lost && lost != other)
            return true;
    }
    return false;
}

// Another pointer to the same type, which has no place anywhere in its function.
static bool spells_placeless_twin(const struct statement *statement, const struct path *pointer)
{
    for (size_t i = 0; i < statement->tokens.count; i++) {
        const struct variable *lost = lost_pointer_at(statement, i);
        if (lost && lost != pointer->variable && !variable_has_location(lost) &&
            type_target(variable_declared_type(lost)) == type_target(pointer->type))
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

// clang may merge two variables that walk a list into one load with no line, and show the next round's step as done.
static bool may_be_its_successor(const struct statement *statement, const struct candidate *candidate)
{
    const struct path *path = candidate->path;
    const struct term *origin = origin_of(statement, candidate);
    if (!origin || origin->sort != TERM_LOAD || path->step != STEP_VARIABLE || path->standing != STANDING_HELD ||
        type_sort(path->type) != TYPE_POINTER || !spells_placeless_twin(statement, path))
        return false;
    const struct place *place = origin_place(statement, origin);
    return place && place->is_line_guessed;
}

bool candidate_is_in_doubt(const struct statement *statement, const struct candidate *candidate)
{
    const struct path *root = path_root(candidate->path);
    if (candidate->needs_access && is_tested_constant(statement, candidate))
        return true;
    // A variable that DWARF places only later may get the value from the next statement.
    bool is_late = root == candidate->path && candidate->needs_spelling && root->standing == STANDING_DOUBTFUL &&
                   !root->has_changed;
    if (is_late)
        return spells_lost_pointer(statement, root->variable);
    return may_be_its_successor(statement, candidate) ||
           (is_step_along(candidate->path) && may_be_stale(statement, candidate));
}

bool name_is_overtaken(const struct statement *statement, const struct candidates *candidates, const struct name *name)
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

bool candidate_may_go_unspelled(const struct statement *statement, const struct candidate *candidate)
{
    const struct path *root = path_root(candidate->path);
    if (candidate->needs_access || candidate->needs_spelling || root->has_changed ||
        root->standing <= STANDING_DOUBTFUL)
        return false;
    if (!statement->tokens.count)
        return true;
    if (has_index_off_pointer(candidate->path) || may_be_stale(statement, candidate) ||
        may_be_its_successor(statement, candidate))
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

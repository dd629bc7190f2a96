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
// `other`. With a `target`, it points to that, and has no place anywhere in its function.
static bool spells_lost_pointer(const struct statement *statement, const struct variable *other,
                                const struct type *target)
{
    struct scope *scope = statement->scope;
    const struct tokens *tokens = &statement->tokens;
    for (size_t i = 0; i < tokens->count; i++) {
        bool may_be_variable = token_is_word(tokens, i) && !token_is(tokens, i - 1, ". ->");
        const struct variable *variable = may_be_variable ? place_variable(scope->place, tokens->items[i].text) : NULL;
        enum type_sort sort = variable ? type_sort(variable_declared_type(variable)) : TYPE_NONE;
        if ((sort == TYPE_POINTER || sort == TYPE_REFERENCE) && variable != other && !scope_places(scope, variable) &&
            (!target || (type_target(variable_declared_type(variable)) == target && !variable_has_location(variable))))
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
    struct activation *activation = statement->scope->activation;
    const struct path *path = candidate->path;
    const struct term *source = candidate->term ? term_source(activation, candidate->term).term : NULL;
    if (!source || source->sort != TERM_LOAD || path->step != STEP_VARIABLE || path->standing != STANDING_HELD ||
        type_sort(path->type) != TYPE_POINTER ||
        !spells_lost_pointer(statement, path->variable, type_target(path->type)))
        return false;
    const struct place *place = place_in_call(activation, source->node, statement->scope->place);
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
        return spells_lost_pointer(statement, root->variable, NULL);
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
        return root == candidate->path && !spells_lost_pointer(statement, NULL, NULL);
    return !is_made_elsewhere(statement, candidate);
}

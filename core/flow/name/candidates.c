#include "core/flow/name/candidates.h"

#include "core/base/text.h"
#include "core/flow/name/holders.h"
#include "core/flow/name/naming.h"
#include "core/flow/name/shared_paths.h"
#include "core/flow/slice/joins.h"
#include "core/flow/slice/lift.h"
#include "core/value/layout.h"

enum { ALIASES_MAX = 64 };

static struct arena *arena_of(const struct statement *statement)
{
    return statement->scope->activation->arena;
}

bool path_present_value(const struct statement *statement, const struct path *path, struct value *value)
{
    uint64_t address;
    if (path->address && linear_value(statement->scope, path->address, &address))
        *value = value_at(path->type, address);
    else if (path->step == STEP_VARIABLE && statement->site)
        *value = value_of_variable(&statement->site->machine, path->variable);
    else
        return false;
    return true;
}

static bool memory_disagrees(const struct statement *statement, const struct path *path, const struct link *link)
{
    struct activation *activation = statement->scope->activation;
    uint64_t address, held = 0, size = type_size(path->type);
    if (!path->address || path_root(path)->has_changed || link->valid_at != activation->node || !size ||
        size > link->size || !linear_value(statement->scope, path->address, &address))
        return false;
    return !target_read(activation->examination->target, address, &held, size) ||
           held != number_truncate(link->value, size);
}

// The same variable, if it lies in memory and has been stepped on by one element, as in *p++. Else NULL.
static const struct path *stepped_in_memory(const struct statement *statement, const struct path *path, uint64_t value)
{
    uint64_t size = type_sort(path->type) == TYPE_POINTER ? layout_size(type_target(path->type)) : 0;
    if (path->step != STEP_VARIABLE || !size ||
        (!path_holds(statement->scope, path, value + size) && !path_holds(statement->scope, path, value - size)))
        return NULL;
    struct path stepped = *path;
    stepped.has_changed = true;
    return path_extend(arena_of(statement), NULL, stepped);
}

// The code would have read such a variable again.
static bool has_own_slot(const struct path *path)
{
    return path->step == STEP_VARIABLE && path_is_local(path) && variable_has_fixed_location(path->variable);
}

// Those that only the statement's spelling can make a name.
static struct paths further_holders(const struct statement *statement, const struct link *link,
                                    const struct paths *known)
{
    struct scope *scope = statement->scope;
    struct paths holders = {0}, copies = {0};
    if (link->size != WORD_SIZE || term_source(link->activation, link->term).term->sort == TERM_CONSTANT)
        return holders;
    if (link->valid_at == scope->node) {
        late_variables_add(scope, link->term, &holders);
        stepped_variables_add(scope, link->term, &holders);
        late_stores_add(scope, link->term, &holders);
    }
    FOR_EACH (path, known) {
        const struct path *stepped = stepped_in_memory(statement, *path, link->value);
        if (stepped)
            VECTOR_PUSH(arena_of(statement), &holders, stepped);
    }
    // Behind a join, another way may be the one that reads the place.
    stored_copies_add(scope, link->term, link->valid_at, link->valid_at == scope->node, &copies);
    FOR_EACH (copy, &copies)
        if (path_holds(statement->scope, *copy, link->value) && !has_own_slot(*copy))
            VECTOR_PUSH(arena_of(statement), &holders, *copy);
    return holders;
}

static bool type_fits(const struct path *path, const struct chain *chain)
{
    enum type_sort sort = type_sort(path->type);
    bool is_number = sort == TYPE_INTEGER || sort == TYPE_CHARACTER || sort == TYPE_ENUM || sort == TYPE_BOOLEAN;
    for (const struct path *owner = path->owner; owner; owner = owner->owner)
        if (owner->step == STEP_VTABLE)
            return false;
    return is_number || sort == TYPE_NONE || (chain->is_pointer && (sort == TYPE_POINTER || sort == TYPE_REFERENCE));
}

static struct paths accesses_through(const struct statement *statement, const struct path *pointer,
                                     struct linear offset)
{
    struct paths accesses = {0};
    descend_through(&(struct descent){.scope = statement->scope, .found = &accesses}, pointer, offset);
    return accesses;
}

// gcc may give a variable no place of its own, and say that it lies in the memory that it was read from.
static void aliases_add(const struct statement *statement, const struct link *link, struct paths *paths)
{
    struct term *load = term_source(link->activation, link->term).term;
    uint64_t address;
    if (!statement->site || load->sort != TERM_LOAD ||
        !term_present_value(link->activation, load->parts[0], WORD_SIZE, &address))
        return;
    const struct variables *variables = place_variables(statement->scope->place);
    for (size_t i = 0; i < variables->count && i < ALIASES_MAX; i++) {
        const struct variable *variable = &variables->items[i];
        if (variable_has_fixed_location(variable) || type_size(variable_declared_type(variable)) != load->size)
            continue;
        struct location location = variable_location(&statement->site->machine, variable);
        struct path alias = {STEP_VARIABLE, .name = variable->name, .type = variable_declared_type(variable),
                             .variable = variable, .standing = STANDING_HELD};
        if (location.type == LOCATION_MEMORY && location.address == address)
            VECTOR_PUSH(arena_of(statement), paths, path_extend(arena_of(statement), NULL, alias));
    }
}

// An optimiser merges the accesses to neighbours, into a wider one or a pair.
static uint64_t accessed_size(const struct activation *activation)
{
    const struct instruction *access = instruction_first_part(activation_instruction(activation, activation->node));
    uint64_t size = 0;
    for (const struct operand *operand = access->operands; operand < access->operands + OPERANDS_MAX; operand++)
        size += operand->type == OPERAND_MEMORY ? operand->size : 0;
    return size;
}

// In *p--, DWARF may have applied the step already. The access then reaches another element than the variable's.
static bool may_be_stepped_since(const struct statement *statement, const struct path *path,
                                 const struct linear *offset)
{
    const struct tokens *tokens = &statement->tokens;
    if (path->step != STEP_VARIABLE || path->has_changed)
        return false;
    uint64_t start = (uint64_t)offset->constant, element_size = layout_size(type_target(path->type));
    bool starts_outside = start >= element_size;
    if (!starts_outside && start + accessed_size(statement->scope->activation) <= element_size)
        return false;
    for (size_t i = 0; i < tokens->count; i++)
        if (token_is(tokens, i, path->name) && token_is(tokens, i + 1, starts_outside ? "++ --" : "--"))
            return true;
    return false;
}

static void link_candidates_add(const struct statement *statement, const struct chain *chain, const struct link *first,
                                const struct link *link, struct candidates *candidates)
{
    struct scope *scope = statement->scope;
    struct paths paths = paths_of_value(scope, link->term, link->size);
    aliases_add(statement, link, &paths);
    size_t plain_count = paths.count;
    struct paths further = chain->is_pointer ? further_holders(statement, link, &paths) : (struct paths){0};
    FOR_EACH (path, &further)
        VECTOR_PUSH(arena_of(statement), &paths, *path);
    struct linear start = scope_linear(scope, link->term);
    struct linear offset = linear_minus(scope_linear(scope, first->term), &start);
    bool is_accessed = first == chain->links.items && chain->is_pointer && !first->activation->is_in_call &&
                       first->activation->examination->report->seen.fault.access != ACCESS_JUMP;
    FOR_EACH (path, &paths) {
        if (!type_fits(*path, chain) || memory_disagrees(statement, *path, link) ||
            (is_accessed && may_be_stepped_since(statement, *path, &offset)))
            continue;
        struct candidate candidate = {*path, link->term, link->value,
                                      .needs_spelling = path >= paths.items + plain_count};
        if (is_accessed)
            candidate.accesses = accesses_through(statement, *path, offset);
        candidate.needs_access = is_accessed && path_root(*path)->standing == STANDING_CONSTANT;
        // What operator* returns is the pointer that it was applied to.
        if (candidate.path->step == STEP_FOLLOW && type_sort(candidate.path->type) == TYPE_REFERENCE)
            candidate = (struct candidate){.path = candidate.path->owner, .term = link->term, .value = link->value};
        VECTOR_PUSH(arena_of(statement), candidates, candidate);
    }
}

// A reference to a member of what a NULL points at.
static void member_references_add(const struct statement *statement, const struct link *link,
                                  struct candidates *candidates)
{
    struct scope *scope = statement->scope;
    struct linear object = scope_linear(scope, link->term);
    uint64_t address = scope->activation->examination->report->seen.fault.address;
    const struct bindings *bindings = scope_bindings(scope, scope->node);
    FOR_EACH (binding, bindings) {
        const struct type *type = variable_declared_type(binding->variable);
        if (type_sort(type) != TYPE_REFERENCE || !binding->value || binding->standing <= STANDING_DOUBTFUL)
            continue;
        struct linear offset = linear_minus(scope_linear(scope, binding->value), &object);
        struct path reference = {STEP_VARIABLE, .name = binding->variable->name, .type = type,
                                 .variable = binding->variable, .standing = binding->standing};
        if (!offset.count && offset.constant > 0 &&
            address - (uint64_t)offset.constant < layout_size(type_target(type)))
            VECTOR_PUSH(arena_of(statement), candidates,
                        {path_extend(arena_of(statement), NULL, reference), link->term, (uint64_t)offset.constant,
                         .needs_spelling = true});
    }
}

static void shared_candidates_add(const struct statement *statement, const struct chain *chain, const struct link *join,
                                  struct candidates *candidates)
{
    struct paths shared = join_shared_paths(statement->scope, join);
    FOR_EACH (path, &shared)
        if (type_fits(*path, chain))
            VECTOR_PUSH(arena_of(statement), candidates, {.path = *path, .term = join->term, .value = join->value});
}

// Behind a join, an instruction of a loop may stand for an earlier round than the one that the variables are in.
static bool is_of_earlier_round(const struct link *link)
{
    const struct graph *graph = link->activation->graph;
    return graph_dominates(graph, link->term->node, link->activation->node) &&
           !graph_dominates(graph, link->term->node, link->valid_at);
}

static bool has_plain_candidate(const struct candidates *candidates)
{
    FOR_EACH (candidate, candidates)
        if (!candidate->needs_spelling && path_root(candidate->path)->standing != STANDING_DOUBTFUL)
            return true;
    return false;
}

struct candidates chain_candidates(const struct statement *statement, const struct chain *chain)
{
    struct candidates candidates = {0};
    const struct link *first = NULL;
    FOR_EACH (link, &chain->links) {
        if (link->activation != statement->scope->activation)
            continue;
        if (is_of_earlier_round(link))
            break;
        enum term_sort before = first ? link[-1].term->sort : TERM_SUM;
        first = first ? first : link;
        if (before != TERM_COPY && before != TERM_LOAD) // names are sought behind copies anyway
            link_candidates_add(statement, chain, first, link, &candidates);
        if (scope_loads_variable(statement->scope, link->term))
            break;
        if (link->term->sort == TERM_JOIN && !has_plain_candidate(&candidates))
            shared_candidates_add(statement, chain, link, &candidates);
        if (chain->is_pointer && !link->value && link->term->sort != TERM_CONSTANT)
            member_references_add(statement, link, &candidates);
    }
    return candidates;
}

static void null_pointers_add(const struct statement *statement, struct term *term, uint64_t address,
                              struct candidates *candidates)
{
    struct paths paths = paths_of_value(statement->scope, term, WORD_SIZE);
    FOR_EACH (path, &paths) {
        struct paths accesses = accesses_through(statement, *path, (struct linear){.constant = (int64_t)address});
        VECTOR_PUSH(arena_of(statement), candidates, {*path, term, 0, accesses, .needs_access = true});
    }
}

struct candidates proven_null_candidates(const struct statement *statement, const struct link *address)
{
    struct activation *activation = statement->scope->activation;
    struct candidates candidates = {0};
    struct guards guards = guards_before(activation, activation->node, activation->graph->root);
    FOR_EACH (guard, &guards)
        if (guard->condition == CONDITION_EQUAL && guard->size == WORD_SIZE && guard->right->sort == TERM_CONSTANT &&
            !guard->right->number)
            null_pointers_add(statement, guard->left, address->value, &candidates);
    null_pointers_add(statement, term_constant(activation, address->term->node, 0), address->value, &candidates);
    return candidates;
}

struct paths link_objects(const struct statement *statement, const struct link *link)
{
    struct paths objects = {0};
    struct linear address = scope_linear(statement->scope, link->term);
    paths_at_address(&(struct descent){.scope = statement->scope, .address = &address, .found = &objects},
                     statement->scope->node);
    return objects;
}

#include "core/flow/name/holders.h"

#include "core/flow/name/naming.h"
#include "core/flow/slice/lift.h"
#include "core/value/layout.h"

enum { LOOK_AHEAD_MAX = 24, LOOK_BACK_MAX = 160 };

static bool is_whole_pointer(const struct binding *binding)
{
    return binding->value && binding->piece_size == WORD_SIZE && binding->standing != STANDING_CONSTANT &&
           type_sort(variable_declared_type(binding->variable)) == TYPE_POINTER;
}

static void variable_add(struct scope *scope, const struct variable *variable, bool has_changed, struct paths *found)
{
    struct arena *arena = scope->activation->arena;
    FOR_EACH (known, found)
        if ((*known)->variable == variable)
            return;
    struct path root = {STEP_VARIABLE,        .name = variable->name,        .type = variable_declared_type(variable),
                        .variable = variable, .standing = STANDING_DOUBTFUL, .has_changed = has_changed};
    VECTOR_PUSH(arena, found, path_extend(arena, NULL, root));
}

// A scheduler moves the first use of a value ahead of the point where DWARF gives it to its variable.
void late_variables_add(struct scope *scope, struct term *term, struct paths *found)
{
    struct activation *activation = scope->activation;
    const struct graph *graph = activation->graph;
    for (size_t node = scope->node + 1; node < graph->root && node <= scope->node + LOOK_AHEAD_MAX; node++) {
        if (!graph->nodes[node].is_reached || !graph_dominates(graph, scope->node, node))
            return;
        const struct bindings *later = scope_bindings(scope, node);
        FOR_EACH (binding, later)
            if (is_whole_pointer(binding) && !scope_places(scope, binding->variable) &&
                terms_agree(activation, binding->value, term, WORD_SIZE))
                variable_add(scope, binding->variable, false, found);
    }
}

void stepped_variables_add(struct scope *scope, struct term *term, struct paths *found)
{
    const struct bindings *bindings = scope_bindings(scope, scope->node);
    struct linear before = scope_linear(scope, term);
    FOR_EACH (binding, bindings) {
        if (!is_whole_pointer(binding) || binding->is_fixed)
            continue;
        struct linear step = linear_minus(scope_linear(scope, binding->value), &before);
        int64_t size = (int64_t)layout_size(type_target(variable_declared_type(binding->variable)));
        if (size && !step.is_too_long && !step.count && (step.constant == size || step.constant == -size))
            variable_add(scope, binding->variable, true, found);
    }
}

static bool values_agree(struct activation *activation, struct term *left, struct term *right)
{
    const struct term *first = term_whole_source(activation, left), *second = term_whole_source(activation, right);
    bool are_constants = first->sort == TERM_CONSTANT && second->sort == TERM_CONSTANT;
    return are_constants ? first->number == second->number : terms_agree(activation, left, right, WORD_SIZE);
}

static void store_paths_add(struct scope *scope, struct term *term, size_t node, struct paths *found)
{
    struct activation *activation = scope->activation;
    const struct instruction *at = activation_instruction(activation, node);
    const struct operand *to = at->operands;
    if (at->operation != OPERATION_MOVE || to->type != OPERAND_MEMORY || to->size != WORD_SIZE ||
        !values_agree(activation, operand_lift(activation, node, to + 1), term))
        return;
    struct linear address = scope_linear(scope, operand_address_lift(activation, node, to));
    paths_at_address(&(struct descent){.scope = scope, .address = &address, .size = WORD_SIZE, .found = found}, node);
}

void late_stores_add(struct scope *scope, struct term *term, struct paths *found)
{
    struct activation *activation = scope->activation;
    const struct graph *graph = activation->graph;
    const struct place *made = place_in_call(activation, term_whole_source(activation, term)->node, scope->place);
    struct paths places = {0};
    if (!made || made->is_line_guessed || made->line >= scope->place->line)
        return;
    for (size_t node = scope->node; node + 1 < graph->root && node < scope->node + LOOK_AHEAD_MAX; node++) {
        if (instruction_ends_stretch(&graph->code.items[node]) || graph->nodes[node + 1].predecessors.count != 1)
            break;
        const struct place *place = place_in_call(activation, node + 1, scope->place);
        if (place && !place->is_line_guessed && place->line == made->line)
            store_paths_add(scope, term, node + 1, &places);
    }
    FOR_EACH (place, &places) {
        struct path pending = **place;
        pending.address = NULL; // its memory has not got the value yet
        VECTOR_PUSH(activation->arena, found, path_extend(activation->arena, pending.owner, pending));
    }
}

void stored_copies_add(struct scope *scope, struct term *term, size_t node, bool may_pass_calls, struct paths *found)
{
    struct activation *activation = scope->activation;
    const struct graph *graph = activation->graph;
    for (int i = 0; i < LOOK_BACK_MAX && node != graph->root; i++, node = graph->nodes[node].dominator) {
        if (activation_instruction(activation, node)->operation == OPERATION_CALL && !may_pass_calls)
            return;
        if (node != scope->node)
            store_paths_add(scope, term, node, found);
    }
}

#include "core/flow/name/line_uses.h"

#include "core/base/text.h"
#include "core/flow/name/globals.h"
#include "core/flow/slice/lift.h"

enum { NODES_AROUND = 200, JOINS_MAX = 3 };

struct uses {
    struct scope scope;
    struct variables variables;
};

static void variable_add(struct uses *uses, const struct variable *variable)
{
    FOR_EACH (known, &uses->variables)
        if (!variable || text_equal(known->name, variable->name))
            return;
    if (variable)
        VECTOR_PUSH(uses->scope.activation->arena, &uses->variables, *variable);
}

static void register_use_add(struct uses *uses, size_t node, int number)
{
    struct activation *activation = uses->scope.activation;
    const struct bindings *bindings = scope_bindings(&uses->scope, node);
    FOR_EACH (binding, bindings)
        if (number != REGISTER_NONE && binding->value && !binding->is_fixed && binding->standing != STANDING_CONSTANT &&
            terms_agree(activation, binding->value, term_before(activation, node, cell_of_register(number)), WORD_SIZE))
            variable_add(uses, binding->variable);
}

static void address_use_add(struct uses *uses, size_t node, uint64_t address)
{
    const struct bindings *bindings = scope_bindings(&uses->scope, node);
    FOR_EACH (binding, bindings)
        if (binding->address && binding->address->sort == TERM_CONSTANT &&
            address - binding->address->number < binding->piece_size)
            variable_add(uses, binding->variable);
    uint64_t start;
    const struct variable *global = global_at(&uses->scope, address, &start);
    if (!global) // a library reaches its globals through slots that the loader fills
        global = global_at(&uses->scope, target_word(uses->scope.activation->examination->target, address), &start);
    variable_add(uses, global);
}

static void operand_use_add(struct uses *uses, size_t node, const struct operand *operand)
{
    if (operand->type == OPERAND_CONSTANT)
        address_use_add(uses, node, operand->number);
    if (operand->type == OPERAND_MEMORY || (operand->type == OPERAND_REGISTER && !operand->is_written))
        register_use_add(uses, node, operand->base);
    const struct term *address =
        operand->type == OPERAND_MEMORY ? operand_address_lift(uses->scope.activation, node, operand) : NULL;
    if (address && address->sort == TERM_CONSTANT)
        address_use_add(uses, node, address->number);
}

// An optimiser may give the load of a call's argument to another line, such as a loop's head.
static void argument_uses_add(struct uses *uses, struct term *term, int joins_left)
{
    struct activation *activation = uses->scope.activation;
    term = term_whole_source(activation, term);
    if (term->sort == TERM_LOAD)
        operand_use_add(uses, term->node, &activation_instruction(activation, term->node)->operands[1]);
    if (term->sort != TERM_JOIN || !joins_left)
        return;
    FOR_EACH (way, &activation->graph->nodes[term->node].predecessors)
        if (*way != activation->graph->root)
            argument_uses_add(uses, term_after(activation, *way, term->cell), joins_left - 1);
}

struct variables line_used_variables(const struct site *site)
{
    struct activation *activation = site->activation;
    if (!activation_is_traceable(activation) || !activation->graph->function)
        return (struct variables){0};
    struct uses uses = {scope_open(activation, site->place, activation->node), {0}};
    size_t first = activation->node > NODES_AROUND ? activation->node - NODES_AROUND : 0;
    for (size_t node = first; node < activation->graph->root && node <= activation->node + NODES_AROUND; node++) {
        const struct place *place = place_in_call(activation, node, site->place);
        bool has_run =
            activation->graph->nodes[node].is_reached && graph_dominates(activation->graph, node, activation->node);
        if (!place || place->line != site->place->line || !has_run)
            continue;
        for (size_t i = 0; i < OPERANDS_MAX; i++)
            operand_use_add(&uses, node, &activation_instruction(activation, node)->operands[i]);
    }
    struct cell first_argument = cell_of_register(architecture.argument_registers[0]);
    if (activation->is_in_call)
        argument_uses_add(&uses, term_before(activation, activation->node, first_argument), JOINS_MAX);
    return uses.variables;
}

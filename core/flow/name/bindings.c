#include "core/flow/name/bindings.h"

#include "core/base/text.h"
#include "core/debuginfo/formula.h"
#include "core/flow/slice/joins.h"
#include "core/flow/slice/lift.h"
#include "core/runtime/cxx/coroutine.h"
#include "core/value/layout.h"

#include <ctype.h>

enum { PATHS_MAX = 4000, SUM_DEPTH_MAX = 24, VARIABLES_MAX = 512 };

struct scope scope_open(struct activation *activation, const struct place *place, size_t node)
{
    return (struct scope){.activation = activation, .place = place, .node = node, .paths_left = PATHS_MAX};
}

static struct term *term_plus(struct activation *activation, struct term *term, uint64_t offset)
{
    if (term->sort == TERM_CONSTANT)
        return term_constant(activation, term->node, term->number + offset);
    if (!offset)
        return term;
    return term_create(activation, (struct term){.sort = TERM_SUM,
                                                 .node = term->node,
                                                 .cell = cell_of_register(REGISTER_PC),
                                                 .size = WORD_SIZE,
                                                 .number = offset,
                                                 .parts = {term},
                                                 .scales = {1}});
}

static struct term *formula_base_term(struct activation *activation, const struct formula *formula, size_t node)
{
    const struct graph *graph = activation->graph;
    switch (formula->base) {
    case BASE_REGISTER:
        return term_before(activation, node, cell_of_register(formula->register_number));
    case BASE_ENTRY_REGISTER:
        return term_after(activation, graph->root, cell_of_register(formula->register_number));
    case BASE_FRAME:
        return term_constant(activation, graph->root, activation->frame_address);
    default:
        return term_constant(activation, graph->root, formula->base == BASE_IMAGE ? graph->image->bias : 0);
    }
}

// What the frame holds at an address, or NULL if that is no slot.
static struct term *slot_content(struct activation *activation, struct term *address, uint64_t size, size_t node)
{
    struct term load = {.sort = TERM_LOAD, .node = node, .size = (unsigned)size, .parts = {address}};
    return size && size <= WORD_SIZE ? term_stored(activation, &load) : NULL;
}

static struct term *formula_term(struct activation *activation, const struct formula *formula, size_t node)
{
    struct term *term = term_plus(activation, formula_base_term(activation, formula, node), formula->offset);
    if (!formula->is_indirect)
        return term;
    term = slot_content(activation, term, WORD_SIZE, node);
    return term ? term_plus(activation, term, formula->second_offset) : NULL;
}

static bool was_in_register(struct scope *scope, const struct variable *variable, int number, size_t node)
{
    const struct graph *graph = scope->activation->graph;
    struct formulas formulas = variable_formulas(scope->activation->arena, variable, graph->function,
                                                 graph->code.items[node].address - graph->image->bias);
    FOR_EACH (formula, &formulas)
        if (formula->base == BASE_REGISTER && formula->register_number == number)
            return true;
    return false;
}

static enum standing value_standing(struct scope *scope, const struct binding *binding, const struct formula *formula,
                                    size_t node)
{
    enum term_sort source = term_source(scope->activation, binding->value).term->sort;
    if (formula->base != BASE_REGISTER)
        return formula->base == BASE_ENTRY_REGISTER ? STANDING_FIRM : STANDING_CONSTANT;
    if (source == TERM_ENTRY && binding->variable->is_argument)
        return STANDING_FIRM;
    size_t writer = cell_writer(scope->activation, node, cell_of_register(formula->register_number));
    // An inlined call's argument may have one location, which says nothing of the code before that call.
    bool is_written_before_call = writer != NO_NODE && binding->variable->is_argument &&
                                  variable_has_fixed_location(binding->variable) &&
                                  !place_in_call(scope->activation, writer, scope->place);
    if (writer != NO_NODE && !is_written_before_call &&
        was_in_register(scope, binding->variable, formula->register_number, writer))
        return STANDING_DOUBTFUL;
    // With one register for all its life, it lay there on each of the ways that have written that.
    bool is_joined =
        term_before(scope->activation, node, cell_of_register(formula->register_number))->sort == TERM_JOIN;
    if (is_joined && !binding->variable->is_argument && variable_has_fixed_location(binding->variable))
        return STANDING_DOUBTFUL;
    return STANDING_HELD;
}

static struct term *term_on_way(struct activation *activation, const struct taken_way *way, struct term *term)
{
    if (!way || !term)
        return term;
    term = term_on_way(activation, way->later, term);
    const struct term *source = term_whole_source(activation, term);
    return source->sort == TERM_JOIN && source->node == way->join ? term_after(activation, way->from, source->cell)
                                                                  : term;
}

static void binding_add(struct scope *scope, const struct variable *variable, const struct formula *formula,
                        size_t node, struct bindings *bindings)
{
    struct activation *activation = scope->activation;
    struct term *term = formula_term(activation, formula, node);
    if (!term)
        return;
    uint64_t size = formula->piece_size ? formula->piece_size : layout_size(variable_declared_type(variable));
    struct binding binding = {variable, formula->piece_offset, size, .standing = STANDING_HELD};
    if (formula->is_address) {
        binding.is_fixed = variable_has_fixed_location(variable) && term->sort == TERM_CONSTANT;
        binding.standing = variable_has_fixed_location(variable) ? STANDING_FIRM : STANDING_HELD;
        binding.value = slot_content(activation, term, size, node);
        binding.address = term;
    } else {
        binding.value = term;
        binding.standing = value_standing(scope, &binding, formula, node);
    }
    binding.value = term_on_way(activation, scope->way, binding.value);
    VECTOR_PUSH(activation->arena, bindings, binding);
}

static void variable_bindings_add(struct scope *scope, const struct variable *variable, size_t node,
                                  struct bindings *bindings)
{
    const struct graph *graph = scope->activation->graph;
    struct formulas formulas = variable_formulas(scope->activation->arena, variable, graph->function,
                                                 graph->code.items[node].address - graph->image->bias);
    FOR_EACH (formula, &formulas)
        binding_add(scope, variable, formula, node, bindings);
}

// DWARF knows nothing of the moment between two parts of an instruction.
static size_t first_part(const struct graph *graph, size_t node)
{
    return node < graph->root ? (size_t)(instruction_first_part(&graph->code.items[node]) - graph->code.items) : node;
}

struct term *scope_variable_value(struct scope *scope, const struct variable *variable, size_t node)
{
    struct bindings bindings = {0};
    variable_bindings_add(scope, variable, first_part(scope->activation->graph, node), &bindings);
    bool is_whole = bindings.count == 1 && bindings.items->piece_size == layout_size(variable_declared_type(variable));
    return is_whole && bindings.items->standing != STANDING_DOUBTFUL ? bindings.items->value : NULL;
}

// The compiler's own names cannot be written in the source, except for what stands for `this`.
static bool variable_can_be_named(const struct place *place, const struct variable *variable)
{
    const char *name = variable->name;
    if (text_among(name, "this __closure"))
        return true;
    bool is_reserved = name[0] == '_' && (name[1] == '_' || isupper((unsigned char)name[1]));
    const struct variable *meant = place_variable(place, name);
    return !is_reserved && !variable->is_declaration && !variable_is_coroutine_state(variable) &&
           (!meant || meant == variable);
}

const struct bindings *scope_bindings(struct scope *scope, size_t node)
{
    struct activation *activation = scope->activation;
    const struct graph *graph = activation->graph;
    node = first_part(graph, scope->way ? scope->node : node);
    struct bindings *bindings = *table_slot(activation->arena, &scope->bindings_by_node, node + 1);
    if (bindings)
        return bindings;
    bindings = ARENA_NEW(activation->arena, struct bindings);
    const struct variables *variables = place_variables(scope->place);
    for (size_t i = 0; i < variables->count && i < VARIABLES_MAX && node < graph->root; i++)
        if (variable_can_be_named(scope->place, &variables->items[i]))
            variable_bindings_add(scope, &variables->items[i], node, bindings);
    return *table_slot(activation->arena, &scope->bindings_by_node, node + 1) = bindings;
}

bool scope_places(struct scope *scope, const struct variable *variable)
{
    const struct bindings *bindings = scope_bindings(scope, scope->node);
    FOR_EACH (binding, bindings)
        if (binding->variable == variable)
            return true;
    return false;
}

bool binding_has_changed(struct scope *scope, const struct binding *binding, size_t node)
{
    if (!binding->value || node == scope->node)
        return false;
    const struct bindings *present = scope_bindings(scope, scope->node);
    unsigned size = binding->piece_size < WORD_SIZE ? (unsigned)binding->piece_size : WORD_SIZE;
    FOR_EACH (later, present) {
        if (later->variable != binding->variable || later->piece_offset != binding->piece_offset || !later->value ||
            later->standing <= STANDING_DOUBTFUL)
            continue;
        if (later->is_fixed) // a call that may have written it proves nothing
            return later->value != binding->value && later->value->sort == TERM_COPY;
        return term_source(scope->activation, later->value).term->sort != TERM_UNKNOWN &&
               later->value->sort != TERM_SUM && !terms_agree(scope->activation, later->value, binding->value, size);
    }
    return false;
}

bool binding_is_kept(struct scope *scope, const struct binding *binding)
{
    const struct bindings *present = scope_bindings(scope, scope->node);
    FOR_EACH (later, present)
        if (later->variable == binding->variable && later->piece_offset == binding->piece_offset &&
            (!later->value || !binding->value || later->is_fixed ||
             terms_agree(scope->activation, later->value, binding->value, WORD_SIZE)))
            return true;
    return false;
}

bool scope_loads_variable(struct scope *scope, const struct term *term)
{
    if (term->sort != TERM_LOAD || term->parts[0]->sort != TERM_CONSTANT)
        return false;
    const struct bindings *bindings = scope_bindings(scope, scope->node);
    FOR_EACH (binding, bindings)
        if (binding->is_fixed && term->parts[0]->number - binding->address->number < binding->piece_size)
            return true;
    return false;
}

static struct term *copied_from(struct scope *scope, struct term *term)
{
    if (term->size != WORD_SIZE || scope_loads_variable(scope, term))
        return NULL;
    if (term->sort == TERM_JOIN)
        return join_sole_source(scope->activation, term);
    struct term *earlier = term->sort == TERM_COPY ? term->parts[0] : term_stored(scope->activation, term);
    return earlier && (earlier->sort != TERM_UNKNOWN || term->sort == TERM_COPY) ? earlier : NULL;
}

static void addends_collect(struct scope *scope, struct term *term, uint64_t scale, int depth, struct linear *sum)
{
    struct term *earlier = depth < SUM_DEPTH_MAX ? copied_from(scope, term) : NULL;
    if (earlier) {
        addends_collect(scope, earlier, scale, depth + 1, sum);
        return;
    }
    bool is_sum = term->sort == TERM_SUM && term->size == WORD_SIZE && depth < SUM_DEPTH_MAX;
    if ((!is_sum && term->sort != TERM_CONSTANT) || --scope->activation->steps_left < 0) {
        linear_add(sum, term, (int64_t)scale);
        return;
    }
    sum->constant = (int64_t)((uint64_t)sum->constant + term->number * scale);
    for (size_t i = 0; i < COUNT_OF(term->parts) && term->parts[i]; i++)
        addends_collect(scope, term->parts[i], term->scales[i] * scale, depth + 1, sum);
}

struct linear scope_linear(struct scope *scope, struct term *term)
{
    struct linear sum = {0};
    addends_collect(scope, term, 1, 0, &sum);
    return sum;
}

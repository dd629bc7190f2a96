#include "core/flow/slice/term_value.h"

#include "core/flow/slice/escapes.h"
#include "core/flow/slice/lift.h"

enum { VALUE_COST = 100, DEPTH_MAX = 64, TAIL_CHAIN_MAX = 3, TAIL_CALLS_MAX = 32 };

static bool register_value(struct activation *activation, struct term *term, unsigned size, uint64_t *value)
{
    for (int number = 0; number < REGISTER_PC; number++) {
        if (register_is_known(&activation->registers, number) &&
            terms_agree(activation, term, term_before(activation, activation->node, cell_of_register(number)), size)) {
            *value = activation->registers.values[number];
            return true;
        }
    }
    return false;
}

static bool slot_value(struct activation *activation, const struct term *term, uint64_t *value)
{
    struct cell slot = term->cell;
    if (!cell_is_slot(slot) || !activation->has_memory || term_before(activation, activation->node, slot) != term)
        return false;
    // A callee owns the arguments that it got on the stack.
    uint64_t bottom = 0;
    bool is_lent =
        activation_instruction(activation, term->node < activation->graph->root ? term->node : 0)->operation ==
            OPERATION_PUSH ||
        (activation_frame_register(activation, activation->node, REGISTER_SP, &bottom) && slot.address == bottom);
    is_lent &= !activation->passes_only_registers;
    if (activation->is_in_call && (is_lent || slot_has_escaped(activation, slot.address, activation->node)))
        return false;
    *value = 0;
    return target_read(activation->examination->target, slot.address, value, slot.size);
}

// Unoptimised code stores each argument in a slot, where it outlives its register.
static bool stored_argument_value(struct activation *activation, struct term *entry, unsigned size, uint64_t *value)
{
    enum { PROLOGUE_MAX = 24 };
    const struct graph *graph = activation->graph;
    size_t first = graph_node_at(graph, graph->entry);
    for (size_t node = first; node < graph->root && node < first + PROLOGUE_MAX; node++) {
        const struct instruction *at = &graph->code.items[node];
        uint64_t address;
        if (at->operation != OPERATION_MOVE || !operand_slot(activation, node, &at->operands[0], &address))
            continue;
        struct term *held = term_before(activation, activation->node, cell_of_slot(address, at->operands[0].size));
        if (terms_agree(activation, held, entry, size) && slot_value(activation, held, value))
            return true;
    }
    return false;
}

static bool entry_value(const struct valuation *valuation, struct term *entry, unsigned size, uint64_t *value)
{
    if (stored_argument_value(valuation->activation, entry, size, value))
        return true;
    struct activation *caller = activation_caller(valuation->activation);
    if (!caller)
        return false;
    struct valuation outer = {
        .activation = caller, .valid_at = caller->node, .trusts_memory = valuation->trusts_memory};
    return term_value(&outer, term_before(caller, caller->node, entry->cell), size, value);
}

static bool sum_value(const struct valuation *valuation, const struct term *sum, unsigned size, uint64_t *value)
{
    size = size < sum->size ? size : sum->size;
    uint64_t total = sum->number, part;
    for (size_t i = 0; i < COUNT_OF(sum->parts) && sum->parts[i]; i++) {
        if (!term_value(valuation, sum->parts[i], size, &part))
            return false;
        total += part * sum->scales[i];
    }
    *value = number_truncate(total, size);
    return true;
}

static bool load_value(const struct valuation *valuation, const struct term *load, unsigned size, uint64_t *value)
{
    size = size < load->size ? size : load->size;
    struct term *stored = term_stored(valuation->activation, load);
    if (stored && term_value(valuation, stored, size, value))
        return true;
    bool is_overwritten =
        stored && (!valuation->activation->has_memory ||
                   !slot_has_escaped(valuation->activation, stored->cell.address, valuation->activation->node));
    uint64_t address;
    *value = 0;
    return valuation->trusts_memory && !is_overwritten && term_value(valuation, load->parts[0], WORD_SIZE, &address) &&
           target_read(valuation->activation->examination->target, address, value, size);
}

static bool computed_value(const struct valuation *valuation, struct term *term, unsigned size, uint64_t *value)
{
    switch (term->sort) {
    case TERM_COPY:
        if (!term_value(valuation, term->parts[0], size < term->size ? size : term->size, value))
            return false;
        if (term->is_signed)
            *value = number_truncate((uint64_t)number_sign_extend(*value, term->size), term->cell.size);
        return true;
    case TERM_SUM:
        return sum_value(valuation, term, size, value);
    case TERM_LOAD:
        return load_value(valuation, term, size, value);
    case TERM_ENTRY:
        return entry_value(valuation, term, size, value);
    default:
        return false;
    }
}

static bool known_value(const struct valuation *valuation, struct term *term, unsigned size, uint64_t *value)
{
    struct activation *activation = valuation->activation;
    if (term->sort == TERM_CONSTANT) {
        *value = term->number;
        return true;
    }
    if (valuation->given && size <= valuation->given_size && terms_agree(activation, term, valuation->given, size)) {
        *value = valuation->given_value;
        return true;
    }
    size_t made_at = term_source(activation, term).term->node;
    bool is_current = graph_dominates(activation->graph, made_at, valuation->valid_at);
    return is_current && (register_value(activation, term, size, value) || slot_value(activation, term, value));
}

bool term_value(const struct valuation *valuation, struct term *term, unsigned size, uint64_t *value)
{
    static int depth;
    valuation->activation->steps_left -= VALUE_COST;
    if (valuation->activation->steps_left < 0 || depth == DEPTH_MAX)
        return false;
    depth++;
    bool is_found = known_value(valuation, term, size, value) || computed_value(valuation, term, size, value);
    depth--;
    if (is_found)
        *value = number_truncate(*value, size);
    return is_found;
}

bool term_present_value(struct activation *activation, struct term *term, unsigned size, uint64_t *value)
{
    struct valuation valuation = {.activation = activation, .valid_at = activation->node, .trusts_memory = true};
    return term_value(&valuation, term, size, value);
}

// Whether the function's tail calls may lead to `goal`, which would then run with other arguments in the same frame.
static bool may_jump_to(const struct graph *graph, uint64_t goal, int depth, int *calls_left)
{
    struct space *space = stepper_space(graph->stepper);
    for (size_t node = 0; node < graph->root; node++) {
        if (!graph_is_tail_call(graph, node))
            continue;
        struct destination next = code_destination(space, &graph->code.items[node]);
        if (next.symbol && space_image_at(space, next.address) != graph->image)
            continue;
        if (!next.address || next.address == goal || depth == TAIL_CHAIN_MAX || --*calls_left < 0)
            return true;
        SCOPED_ARENA(arena);
        const struct graph *onward = graph_build(arena, graph->stepper, NULL, next.address);
        if (!onward || may_jump_to(onward, goal, depth + 1, calls_left))
            return true;
    }
    return false;
}

uint64_t activation_call_target(struct activation *caller)
{
    const struct instruction *call = activation_instruction(caller, caller->node);
    uint64_t target = code_destination(caller->examination->space, call).address;
    if (target || call->operands[0].type == OPERAND_CONSTANT)
        return target;
    struct term *through = operand_lift(caller, caller->node, &call->operands[0]);
    return term_present_value(caller, through, WORD_SIZE, &target) ? target : 0;
}

static struct activation *caller_find(struct activation *activation)
{
    const struct stack_frames *frames = &activation->examination->stack.frames;
    if (activation->depth + 1 >= frames->count)
        return NULL;
    const struct stack_frame *inner = &frames->items[activation->depth], *outer = inner + 1;
    bool is_next = outer->is_tail_call || (!outer->is_exact && outer->position == inner->position + 1);
    struct activation *caller = is_next ? activation_at(activation->examination, activation->depth + 1) : NULL;
    if (!activation_is_traceable(caller) || activation_call_target(caller) != activation->graph->entry)
        return NULL;
    return may_jump_to(activation->graph, activation->graph->entry, 0, &(int){TAIL_CALLS_MAX}) ? NULL : caller;
}

struct activation *activation_caller(struct activation *activation)
{
    if (!activation->has_sought_caller) {
        activation->has_sought_caller = true;
        activation->caller = caller_find(activation);
    }
    return activation->caller;
}

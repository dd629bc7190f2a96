#include "core/flow/slice/term_value.h"

#include "core/flow/slice/escapes.h"
#include "core/flow/slice/lift.h"

enum { VALUE_COST = 100, DEPTH_MAX = 64, TAIL_CHAIN_MAX = 3, TAIL_CALLS_MAX = 32 };

// A register may hold the term itself, or have been stepped on from it by a constant.
static bool register_value(struct activation *activation, struct term *term, unsigned size, uint64_t *value)
{
    for (int number = 0; number < REGISTER_PC; number++) {
        if (!register_is_known(&activation->registers, number))
            continue;
        struct term *held = term_before(activation, activation->node, cell_of_register(number));
        bool is_stepped = held->sort == TERM_SUM && held->size >= size && !held->parts[1] && held->scales[0] == 1;
        *value = activation->registers.values[number];
        if (terms_agree(activation, term, held, size))
            return true;
        *value -= held->number;
        if (is_stepped && terms_agree(activation, term, held->parts[0], size))
            return true;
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
    struct argument argument = entry_argument(valuation->activation, entry);
    struct activation *forwarder = valuation->activation->forwarder;
    const struct term *own = forwarder && !cell_is_slot(entry->cell)
                                 ? term_whole_source(forwarder, term_before(forwarder, forwarder->node, entry->cell))
                                 : NULL;
    if (own && own->sort == TERM_CONSTANT && own->node != forwarder->node) {
        *value = own->number;
        return true;
    }
    if (!argument.term)
        return false;
    struct valuation outer = {
        .activation = argument.caller, .valid_at = argument.caller->node, .trusts_memory = valuation->trusts_memory};
    return term_value(&outer, argument.term, size, value);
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

// A function whose one tail call leads to the activation's, as many of libc's entry points do. It is at that jump.
static struct activation *forwarder_find(struct activation *activation, uint64_t entry)
{
    struct activation *forwarder = entry ? activation_imagined(activation->examination, entry) : NULL;
    if (!activation_is_traceable(forwarder))
        return NULL;
    size_t jumps = 0;
    for (size_t node = 0; node < forwarder->graph->root; node++) {
        if (forwarder->graph->nodes[node].is_reached && graph_is_tail_call(forwarder->graph, node)) {
            forwarder->node = node;
            jumps++;
        }
    }
    const struct instruction *jump = activation_instruction(forwarder, forwarder->node);
    bool leads_here = code_destination(activation->examination->space, jump).address == activation->graph->entry;
    return jumps == 1 && leads_here ? forwarder : NULL;
}

static void caller_find(struct activation *activation)
{
    const struct stack_frames *frames = &activation->examination->stack.frames;
    if (activation->has_sought_caller || activation->depth + 1 >= frames->count)
        return;
    activation->has_sought_caller = true;
    const struct stack_frame *inner = &frames->items[activation->depth], *outer = inner + 1;
    bool is_next = outer->is_tail_call || (!outer->is_exact && outer->position == inner->position + 1);
    struct activation *caller = is_next ? activation_at(activation->examination, activation->depth + 1) : NULL;
    if (!activation_is_traceable(caller))
        return;
    uint64_t called = activation_call_target(caller);
    struct activation *forwarder = called == activation->graph->entry ? NULL : forwarder_find(activation, called);
    if ((called != activation->graph->entry && !forwarder) ||
        may_jump_to(activation->graph, activation->graph->entry, 0, &(int){TAIL_CALLS_MAX}))
        return;
    activation->caller = caller;
    activation->forwarder = forwarder;
}

struct activation *activation_caller(struct activation *activation)
{
    caller_find(activation);
    return activation->forwarder ? NULL : activation->caller;
}

struct argument entry_argument(struct activation *activation, const struct term *entry)
{
    caller_find(activation);
    struct activation *caller = activation->caller, *forwarder = activation->forwarder;
    if (forwarder && !cell_is_slot(entry->cell))
        entry = term_whole_source(forwarder, term_before(forwarder, forwarder->node, entry->cell));
    if (!caller || entry->sort != TERM_ENTRY || (forwarder && cell_is_slot(entry->cell)))
        return (struct argument){0};
    return (struct argument){caller, term_before(caller, caller->node, entry->cell)};
}

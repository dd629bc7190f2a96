#include "core/observe/surroundings/handlers.h"

#include "core/flow/slice/lift.h"

enum { CALL_DISTANCE_MAX = 200, GIVEN_MAX = 6, GIVEN_POSITIONS = 4, SUMS_MAX = 8 };

static bool is_same_address(struct activation *activation, struct term *left, struct term *right)
{
    const struct term *first = term_whole_source(activation, left), *second = term_whole_source(activation, right);
    return first->sort == TERM_CONSTANT && second->sort == TERM_CONSTANT ? first->number == second->number
                                                                         : first == second;
}

static void given_calls_add(const struct link *link, struct handlers *handlers)
{
    struct activation *activation = link->activation;
    const struct graph *graph = activation->graph;
    size_t node = activation->node, found = 0;
    for (int i = 0; i < CALL_DISTANCE_MAX && found < GIVEN_MAX && (node = graph->nodes[node].dominator) != graph->root;
         i++) {
        bool is_given = false;
        for (int position = 0; position < GIVEN_POSITIONS && graph->code.items[node].operation == OPERATION_CALL;
             position++)
            is_given |= is_same_address(
                activation, term_before(activation, node, cell_of_register(architecture.argument_registers[position])),
                link->term);
        if (is_given && callee_at(activation, node)->address) {
            VECTOR_PUSH(activation->arena, handlers,
                        {OBJECT_WAS_GIVEN, callee_at(activation, node)->address, activation, node});
            found++;
        }
    }
}

struct handlers object_handlers(struct activation *activation, struct term *pointer, uint64_t address)
{
    struct handlers handlers = {0}, later = {0};
    struct chain chain = address ? chain_follow(activation, pointer, address, WORD_SIZE, true) : (struct chain){0};
    if (!address)
        VECTOR_PUSH(activation->arena, &chain.links, {activation, .term = term_whole_source(activation, pointer)});
    const struct link *end = chain_end(&chain);
    if (end && !chain.is_cut && end->term->sort == TERM_RESULT && callee_at(end->activation, end->term->node)->address)
        VECTOR_PUSH(
            activation->arena, &handlers,
            {OBJECT_WAS_MADE, callee_at(end->activation, end->term->node)->address, end->activation, end->term->node});
    FOR_EACH (link, &chain.links) {
        if (link > chain.links.items && link[-1].activation == link->activation)
            continue;
        struct activation *holder = link->activation;
        if (holder != activation)
            VECTOR_PUSH(
                activation->arena, &later,
                {OBJECT_WAS_PASSED, activation_instruction(holder, holder->node)->address, holder, holder->node});
        given_calls_add(link, &handlers);
    }
    FOR_EACH (handler, &later)
        VECTOR_PUSH(activation->arena, &handlers, *handler);
    return handlers;
}

struct term *load_base(const struct link *load, uint64_t *value)
{
    if (load->term->sort != TERM_LOAD)
        return NULL;
    struct term *base = load->term->parts[0];
    for (int i = 0; i < SUMS_MAX && term_whole_source(load->activation, base)->sort == TERM_SUM; i++)
        base = term_whole_source(load->activation, base)->parts[0];
    struct valuation valuation = {.activation = load->activation, .valid_at = load->valid_at, .trusts_memory = true};
    return term_value(&valuation, base, WORD_SIZE, value) &&
                   target_mapping(load->activation->examination->target, *value)
               ? base
               : NULL;
}

// The analyses, on the machine code of this very program.
#include "core/flow/name/naming.h"
#include "core/flow/slice/returns.h"
#include "core/render/text.h"
#include "tests/unit/own_process.h"

#include <stdlib.h>

SUITE(flow);

// Its code is the same in the sanitized build.
#define SUBJECT __attribute__((noinline, no_sanitize("address", "undefined")))

struct customer {
    long id;
    const char *name;
};

struct order {
    int lines[3];
    struct customer *customer;
};

static SUBJECT const char *customer_name(const struct order *order)
{
    return order->customer->name;
}

static SUBJECT struct customer *customer_at(struct order **orders, long index)
{
    return orders[index]->customer;
}

static SUBJECT const struct customer *customer_find(long id)
{
    static struct customer known[8];
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (random() == id)
            return &known[i];
    return NULL;
}

enum { LINE_OF_NULL = __LINE__ - 3 };

static struct activation *call_of(const void *function)
{
    struct space *space = own_space();
    struct examination *examination = ARENA_NEW(test_arena(), struct examination);
    *examination = (struct examination){.arena = test_arena(),
                                        .report = report_create(test_arena()),
                                        .target = space->target,
                                        .space = space,
                                        .stepper = stepper_create(space)};
    VECTOR_PUSH(test_arena(), &space->target->threads, {0});
    const struct image *image = space_image_at(space, (uint64_t)function);
    cr_assert_not_null(module_function_place(image->module, (uint64_t)function - image->bias));
    struct activation *activation = activation_imagined(examination, (uint64_t)function);
    cr_assert(activation && activation->graph->is_complete);
    return activation;
}

static struct term *result_of(struct activation *activation)
{
    size_t node = 0;
    while (activation_instruction(activation, node)->operation != OPERATION_RETURN)
        node++;
    activation->node = node;
    return term_whole_source(activation, term_before(activation, node, cell_of_register(REGISTER_RESULT)));
}

// The load at a constant offset from another term, which it returns.
static struct term *base_of(struct activation *activation, struct term *load, uint64_t offset)
{
    cr_assert_eq(load->sort, TERM_LOAD);
    struct term *address = term_whole_source(activation, load->parts[0]);
    cr_assert(address->sort == TERM_SUM && address->number == offset && !address->parts[1]);
    return term_whole_source(activation, address->parts[0]);
}

Test(flow, a_result_is_sliced_back_to_its_argument)
{
    struct activation *activation = call_of(customer_name);
    struct term *customer = base_of(activation, result_of(activation), offsetof(struct customer, name));
    struct term *order = base_of(activation, customer, offsetof(struct order, customer));
    cr_assert(order->sort == TERM_ENTRY && order->cell.register_number == architecture.argument_registers[0]);
}

static const char *names_of_result(const void *function)
{
    struct activation *activation = call_of(function);
    struct term *result = result_of(activation);
    struct scope scope = scope_open(activation, activation->graph->function, activation->node);
    struct paths paths = paths_of_value(&scope, result, WORD_SIZE);
    struct strings names = {0};
    FOR_EACH (path, &paths)
        strings_add_once(test_arena(), &names, path_text(test_arena(), *path));
    return strings_join(test_arena(), &names, " ");
}

Test(flow, a_term_is_named_by_the_types_alone)
{
    cr_assert_str_eq(names_of_result(customer_name), "order->customer->name");
    cr_assert_str_eq(names_of_result(customer_at), "orders[index]->customer");
}

Test(flow, the_only_way_to_return_null_is_found)
{
    bool is_optimised;
    struct examination *examination = call_of(customer_find)->examination;
    const struct place *place = null_return_place(examination, (uint64_t)customer_find, &is_optimised);
    cr_assert(place && place->line == LINE_OF_NULL);
    cr_assert_null(null_return_place(examination, (uint64_t)customer_name, &is_optimised));
}

static void reach_mark(const struct graph *graph, size_t node, size_t avoided, bool *is_reached)
{
    if (node == avoided || is_reached[node])
        return;
    is_reached[node] = true;
    FOR_EACH (next, &graph->nodes[node].successors)
        reach_mark(graph, *next, avoided, is_reached);
}

Test(flow, a_dominator_lies_on_every_way)
{
    const void *functions[] = {customer_find, text_printable, name_without_arguments, render_text, graph_build};
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        const struct graph *graph = call_of(functions[i])->graph;
        for (size_t avoided = 0; avoided < graph->root; avoided++) {
            bool *is_reached = arena_alloc(test_arena(), graph->root + 1);
            reach_mark(graph, graph->root, avoided, is_reached);
            for (size_t node = 0; node < graph->root && graph->nodes[avoided].is_reached; node++)
                if (graph->nodes[node].is_reached && graph_dominates(graph, avoided, node) == is_reached[node])
                    cr_assert_fail("function %zu: node %zu and node %zu", i, avoided, node);
        }
    }
}

static int64_t sum_value(const struct linear *sum)
{
    int64_t value = sum->constant;
    for (size_t i = 0; i < sum->count; i++)
        value += (int64_t)sum->addends[i].term->number * sum->addends[i].scale;
    return value;
}

Test(flow, sums_keep_their_value_when_they_are_subtracted_or_divided)
{
    struct term terms[] = {{.number = 3}, {.number = 101}, {.number = 10007}};
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        struct linear sums[2] = {{.constant = (int64_t)random_below(&seed, 200) - 100}};
        for (int i = 0; i < 5; i++)
            linear_add(&sums[random_below(&seed, 2)], &terms[random_below(&seed, 3)],
                       (int64_t)random_below(&seed, 33) - 16);
        struct linear difference = linear_minus(sums[0], &sums[1]), nothing = linear_minus(sums[0], &sums[0]),
                      rest = sums[0];
        uint64_t size = 1 + random_below(&seed, 16);
        struct linear elements = linear_divide(&rest, size);
        if (sum_value(&difference) != sum_value(&sums[0]) - sum_value(&sums[1]) || !linear_is_zero(&nothing) ||
            sum_value(&elements) * (int64_t)size + sum_value(&rest) != sum_value(&sums[0]))
            cr_assert_fail("round %d", round);
    }
}

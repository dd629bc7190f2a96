#include "core/flow/slice/joins.h"

#include "core/flow/slice/lift.h"

enum {
    GUARDS_MAX = 16,
    FLAG_DISTANCE_MAX = 16,
    WAYS_MAX = 64,
    NESTED_JOINS_MAX = 4,
    LINKED_JOINS_MAX = 12,
    USE_DISTANCE_MAX = 48
};

// The comparison whose flags reach the node, or NO_NODE.
static size_t comparison_before(const struct graph *graph, size_t node)
{
    static const unsigned keep_flags = 1U << OPERATION_NOTHING | 1U << OPERATION_MOVE | 1U << OPERATION_MOVE_SIGNED |
                                       1U << OPERATION_ADDRESS | 1U << OPERATION_PUSH | 1U << OPERATION_POP |
                                       1U << OPERATION_BRANCH | 1U << OPERATION_JUMP | 1U << OPERATION_SELECT |
                                       1U << OPERATION_INSERT;
    for (int i = 0; i < FLAG_DISTANCE_MAX && graph->nodes[node].predecessors.count == 1; i++) {
        node = graph->nodes[node].dominator;
        if (node == graph->root)
            break;
        const struct instruction *at = &graph->code.items[node];
        if (at->operation == OPERATION_COMPARE || at->operation == OPERATION_TEST)
            return node;
        if (!(keep_flags >> at->operation & 1) || at->is_clearing)
            break;
    }
    return NO_NODE;
}

static void flag_guard_add(struct activation *activation, size_t node, bool has_held, struct guards *guards)
{
    enum condition condition = activation_instruction(activation, node)->condition;
    size_t comparison = comparison_before(activation->graph, node);
    if (comparison == NO_NODE || condition == CONDITION_OTHER)
        return;
    const struct instruction *at = activation_instruction(activation, comparison);
    struct guard guard = {operand_lift(activation, comparison, &at->operands[0]),
                          operand_lift(activation, comparison, &at->operands[1]), at->operands[0].size,
                          has_held ? condition : condition_negated(condition)};
    if (at->operation == OPERATION_TEST && guard.left != guard.right)
        return;
    if (at->operation == OPERATION_TEST)
        guard.right = term_constant(activation, comparison, 0);
    VECTOR_PUSH(activation->arena, guards, guard);
}

static bool is_flag_as_number(const struct term *term)
{
    return term->sort == TERM_SELECT && term->parts[0]->sort == TERM_CONSTANT &&
           term->parts[1]->sort == TERM_CONSTANT && term->parts[0]->number + term->parts[1]->number == 1 &&
           term->parts[0]->number <= 1;
}

static void guard_add(struct activation *activation, size_t node, bool has_held, struct guards *guards)
{
    const struct instruction *at = activation_instruction(activation, node);
    const struct operand *tested = &at->operands[1];
    if (at->operation != OPERATION_BRANCH || tested->type != OPERAND_REGISTER) {
        flag_guard_add(activation, node, has_held, guards);
        return;
    }
    struct guard guard = {operand_lift(activation, node, tested), term_constant(activation, node, 0), tested->size,
                          has_held ? at->condition : condition_negated(at->condition)};
    // Unoptimised code turns a comparison into 0 or 1, and branches on that.
    bool tests_low_bit = guard.condition == CONDITION_ODD || guard.condition == CONDITION_EVEN;
    if (tests_low_bit && is_flag_as_number(guard.left))
        flag_guard_add(activation, guard.left->node, guard.left->parts[1]->number == (guard.condition == CONDITION_ODD),
                       guards);
    else if (guard.condition != CONDITION_OTHER)
        VECTOR_PUSH(activation->arena, guards, guard);
}

static void edge_guard_add(struct activation *activation, size_t from, size_t to, struct guards *guards)
{
    if (from == activation->graph->root)
        return;
    const struct instruction *branch = activation_instruction(activation, from);
    if (branch->operation == OPERATION_BRANCH && instruction_jump_target(branch) != branch->address + branch->size)
        guard_add(activation, from, activation_instruction(activation, to)->address == instruction_jump_target(branch),
                  guards);
}

struct guards guards_before(struct activation *activation, size_t node, size_t first)
{
    const struct graph *graph = activation->graph;
    struct guards guards = {0};
    for (; node != first && node != graph->root && guards.count < GUARDS_MAX; node = graph->nodes[node].dominator)
        if (graph->nodes[node].predecessors.count == 1)
            edge_guard_add(activation, graph->nodes[node].dominator, node, &guards);
    return guards;
}

struct alternatives ways_into(struct activation *activation, struct term *join, size_t valid_at)
{
    const struct graph *graph = activation->graph;
    const struct node *node = &graph->nodes[join->node];
    struct alternatives ways = {0};
    for (int taken = 0; join->sort == TERM_SELECT && taken < 2; taken++) {
        struct alternative *way =
            VECTOR_PUSH(activation->arena, &ways, {join->parts[taken], {0}, valid_at, join->node});
        guard_add(activation, join->node, taken, &way->guards);
    }
    if (join->sort == TERM_SELECT)
        return ways;
    FOR_EACH (predecessor, &node->predecessors) {
        struct alternative way = {term_after(activation, *predecessor, join->cell),
                                  guards_before(activation, *predecessor, node->dominator),
                                  graph_common_dominator(graph, valid_at, node->dominator), *predecessor};
        edge_guard_add(activation, *predecessor, join->node, &way.guards);
        VECTOR_PUSH(activation->arena, &ways, way);
    }
    return ways;
}

static bool accesses_near_null(struct activation *activation, size_t node, struct term *pointer, uint64_t value)
{
    static const unsigned plain = 1U << OPERATION_MOVE | 1U << OPERATION_MOVE_SIGNED | 1U << OPERATION_ADD |
                                  1U << OPERATION_SUBTRACT | 1U << OPERATION_COMPARE | 1U << OPERATION_TEST;
    const struct instruction *at = activation_instruction(activation, node);
    for (const struct operand *operand = at->operands; operand < at->operands + 2 && plain >> at->operation & 1;
         operand++)
        if (operand->type == OPERAND_MEMORY && operand->base != REGISTER_NONE && operand->base != REGISTER_SP &&
            operand->index == REGISTER_NONE && !operand->is_thread_local && value + operand->number < PAGE_BYTES &&
            terms_agree(activation, term_before(activation, node, cell_of_register(operand->base)), pointer, WORD_SIZE))
            return true;
    return false;
}

// A pointer that has been used on the way was not NULL.
static bool would_have_faulted(struct activation *activation, const struct alternative *way, uint64_t value)
{
    const struct graph *graph = activation->graph;
    size_t made_at = term_whole_source(activation, way->term)->node, node = way->from;
    for (int i = 0; i < USE_DISTANCE_MAX && node != graph->root && value < PAGE_BYTES; i++) {
        if (accesses_near_null(activation, node, way->term, value))
            return true;
        node = node == made_at ? graph->root : graph->nodes[node].dominator;
    }
    return false;
}

static bool way_is_ruled_out(struct activation *activation, const struct alternative *way, uint64_t value,
                             unsigned size)
{
    struct valuation valuation = {.activation = activation, .valid_at = way->valid_at};
    uint64_t left, right;
    if (term_value(&valuation, way->term, size, &left) && left != number_truncate(value, size))
        return true;
    if (size == WORD_SIZE && would_have_faulted(activation, way, value))
        return true;
    valuation.given = way->term;
    valuation.given_value = value;
    valuation.given_size = size;
    FOR_EACH (guard, &way->guards)
        if (term_value(&valuation, guard->left, guard->size, &left) &&
            term_value(&valuation, guard->right, guard->size, &right) &&
            !condition_holds(guard->condition, left, right, guard->size))
            return true;
    return false;
}

static bool is_among(struct activation *activation, const struct alternatives *ways, struct term *term, unsigned size)
{
    FOR_EACH (way, ways)
        if (terms_agree(activation, way->term, term, size))
            return true;
    return false;
}

// A way may bring what an earlier join gave, none of whose own ways can have had the value.
static bool has_no_source(struct activation *activation, const struct alternative *way, uint64_t value, unsigned size)
{
    static int depth;
    struct term_source source = term_source(activation, way->term);
    if ((source.term->sort != TERM_JOIN && source.term->sort != TERM_SELECT) || source.size < size ||
        depth == NESTED_JOINS_MAX)
        return false;
    depth++;
    bool is_empty = !alternatives_for(activation, source.term, way->valid_at, value, size).count;
    depth--;
    return is_empty;
}

struct alternatives alternatives_for(struct activation *activation, struct term *join, size_t valid_at, uint64_t value,
                                     unsigned size)
{
    struct alternatives all = ways_into(activation, join, valid_at), possible = {0};
    if (all.count > WAYS_MAX)
        return all;
    FOR_EACH (way, &all) {
        bool is_unchanged = terms_agree(activation, way->term, join, size); // by a round of a loop
        if (!is_unchanged && !is_among(activation, &possible, way->term, size) &&
            !way_is_ruled_out(activation, way, value, size) && !has_no_source(activation, way, value, size))
            VECTOR_PUSH(activation->arena, &possible, *way);
    }
    return possible;
}

struct sole_search {
    const struct term *joins[LINKED_JOINS_MAX];
    size_t join_count;
    struct term *source;
};

static bool brings_sole_source(struct activation *activation, struct term *term, struct sole_search *search)
{
    term = term_whole_source(activation, term);
    if (term->sort != TERM_JOIN || term->size != WORD_SIZE) {
        search->source = search->source ? search->source : term;
        return term == search->source;
    }
    for (size_t i = 0; i < search->join_count; i++)
        if (search->joins[i] == term)
            return true;
    if (search->join_count == LINKED_JOINS_MAX)
        return false;
    search->joins[search->join_count++] = term;
    FOR_EACH (way, &activation->graph->nodes[term->node].predecessors)
        if (!brings_sole_source(activation, term_after(activation, *way, term->cell), search))
            return false;
    return true;
}

struct term *join_sole_source(struct activation *activation, struct term *join)
{
    struct sole_search search = {0};
    if (!join->has_sought_sole_source && brings_sole_source(activation, join, &search))
        join->sole_source = search.source;
    join->has_sought_sole_source = true;
    return join->sole_source;
}

bool term_may_be(struct activation *activation, struct term *term, size_t node, uint64_t value)
{
    size_t root = activation->graph->root;
    struct alternative way = {term, guards_before(activation, node, root), root, node};
    return !way_is_ruled_out(activation, &way, value, WORD_SIZE);
}

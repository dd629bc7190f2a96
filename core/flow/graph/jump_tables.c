#include "core/flow/graph/jump_tables.h"

enum { TABLE_ENTRIES_MAX = 2048, TABLE_SETUP_MAX = 6, TABLE_READS_MAX = 100000, BOUND_DISTANCE_MAX = 16 };

struct table_search {
    struct arena *arena;
    struct graph *graph;
    struct target *target;
    int reads_left;
    size_t *ways_in; // for each node: the one that leads there plus one, or NO_NODE for several
};

// Entries are whole addresses, or offsets from the table. What follows its end may add edges, which only adds doubt.
static void table_connect(struct table_search *search, size_t jump, uint64_t table, unsigned entry_size)
{
    for (uint64_t i = 0; i < TABLE_ENTRIES_MAX && search->reads_left-- > 0; i++) {
        uint64_t entry = 0;
        if (!space_read_constant(stepper_space(search->graph->stepper),
                                 entry_size == WORD_SIZE ? NULL : search->graph->image, table + i * entry_size, &entry,
                                 entry_size))
            return;
        uint64_t target = entry_size == WORD_SIZE ? entry : table + (uint64_t)number_sign_extend(entry, entry_size);
        bool is_unreachable_case = graph_node_at(search->graph, target - 1) != NO_NODE;
        if (!graph_connect(search->graph, jump, target) && !is_unreachable_case)
            return;
    }
    search->graph->is_complete = false;
}

// By the address of a table or a label that the instruction names, if any.
static void named_targets_connect(struct table_search *search, size_t jump, const struct instruction *at)
{
    for (const struct operand *operand = at->operands; operand < at->operands + 2; operand++) {
        bool is_address = operand->type == OPERAND_MEMORY && operand->base == REGISTER_NONE &&
                          (at->operation == OPERATION_ADDRESS || operand->index != REGISTER_NONE);
        bool is_constant = operand->type == OPERAND_CONSTANT && at->operation == OPERATION_MOVE;
        if ((!is_address && !is_constant) || !target_mapping(search->target, operand->number) ||
            operand->number == search->graph->entry || graph_connect(search->graph, jump, operand->number))
            continue;
        table_connect(search, jump, operand->number, WORD_SIZE);
        table_connect(search, jump, operand->number, WORD_SIZE / 2);
    }
}

// The table is usually named just before the jump. In a loop it may be named anywhere.
static void cases_connect(struct table_search *search, size_t jump)
{
    struct graph *graph = search->graph;
    const struct operand *through = &graph->code.items[jump].operands[0];
    if (through->type == OPERAND_MEMORY && through->index == REGISTER_NONE && through->base != REGISTER_FP &&
        through->base != REGISTER_SP)
        return;
    for (size_t back = 0; back <= jump && back <= TABLE_SETUP_MAX && !graph->nodes[jump].successors.count; back++)
        named_targets_connect(search, jump, &graph->code.items[jump - back]);
    if (graph->nodes[jump].successors.count > 1)
        return;
    search->reads_left -= (int)(graph->root / TABLE_SETUP_MAX);
    for (size_t node = 0; node < graph->root && search->reads_left > 0; node++)
        named_targets_connect(search, jump, &graph->code.items[node]);
    graph->is_complete &= search->reads_left > 0;
}

// The one node that leads to this one, or NO_NODE.
static size_t only_way_in(struct table_search *search, size_t node)
{
    const struct graph *graph = search->graph;
    if (!search->ways_in) {
        search->ways_in = arena_alloc(search->arena, (graph->root + 1) * sizeof *search->ways_in);
        for (size_t from = 0; from < graph->root; from++)
            FOR_EACH (next, &graph->nodes[from].successors)
                search->ways_in[*next] = search->ways_in[*next] ? NO_NODE : from + 1;
    }
    size_t way = search->ways_in[node];
    return way && way != NO_NODE ? way - 1 : NO_NODE;
}

// The instruction shortly before a node that gives a register its value, or NULL.
static const struct instruction *near_writer(const struct graph *graph, size_t node, int number)
{
    for (size_t back = 1; number != REGISTER_NONE && back <= node && back <= TABLE_SETUP_MAX; back++)
        if (graph->code.items[node - back].changed_registers >> number & 1)
            return &graph->code.items[node - back];
    return NULL;
}

// By the unsigned comparison that guards the jump. 0 if there is none.
static uint64_t case_count(struct table_search *search, size_t node)
{
    bool is_guarded = false;
    for (int i = 0; i < BOUND_DISTANCE_MAX && (node = only_way_in(search, node)) != NO_NODE; i++) {
        const struct instruction *at = &search->graph->code.items[node];
        is_guarded |= at->condition == CONDITION_ABOVE || at->condition == CONDITION_BELOW_OR_EQUAL;
        if (at->operation == OPERATION_COMPARE)
            return is_guarded && at->operands[1].type == OPERAND_CONSTANT ? at->operands[1].number + 1 : 0;
    }
    return 0;
}

// A table may count instructions from a label, in entries so small that any bytes would pass for one.
static void label_table_connect(struct table_search *search, size_t jump, const struct instruction *add)
{
    struct graph *graph = search->graph;
    const struct operand *sum = &add->operands[1];
    const struct instruction *load = near_writer(graph, (size_t)(add - graph->code.items), sum->index);
    const struct operand *table = load ? &load->operands[1] : NULL;
    if (sum->base != REGISTER_NONE || !table || table->type != OPERAND_MEMORY || table->base != REGISTER_NONE ||
        table->size > WORD_SIZE)
        return;
    uint64_t count = case_count(search, jump), limit = count && count < TABLE_ENTRIES_MAX ? count : TABLE_ENTRIES_MAX;
    for (uint64_t i = 0; i < limit; i++) {
        struct registers registers = {0};
        uint64_t entry = 0, target;
        if (--search->reads_left < 0 || !space_read_constant(stepper_space(graph->stepper), graph->image,
                                                             table->number + i * table->size, &entry, table->size))
            break;
        register_set(&registers, sum->index,
                     load->operation == OPERATION_MOVE_SIGNED ? (uint64_t)number_sign_extend(entry, table->size)
                                                              : entry);
        if (operand_address(sum, &registers, &target) && target % INSTRUCTION_ALIGNMENT == 0 &&
            !graph_connect(graph, jump, target) && !count && graph_node_at(graph, target - 1) == NO_NODE)
            break;
    }
    graph->is_complete &= count <= TABLE_ENTRIES_MAX && search->reads_left >= 0;
}

bool jump_tables_connect(struct graph *graph)
{
    SCOPED_ARENA(arena);
    struct table_search search = {arena, graph, stepper_space(graph->stepper)->target, TABLE_READS_MAX, NULL};
    bool has_added = false;
    for (size_t node = 0; node < graph->root; node++) {
        const struct instruction *at = &graph->code.items[node];
        if (at->operation != OPERATION_JUMP || instruction_jump_target(at) || graph->nodes[node].successors.count)
            continue;
        const struct instruction *add = ADDRESSES_ARE_BUILT ? near_writer(graph, node, at->operands[0].base) : NULL;
        if (add && add->operation == OPERATION_ADDRESS && add->operands[1].index != REGISTER_NONE)
            label_table_connect(&search, node, add);
        else
            cases_connect(&search, node);
        has_added |= graph->nodes[node].successors.count > 0;
    }
    return has_added;
}

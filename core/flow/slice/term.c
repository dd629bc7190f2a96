// Finds the instruction or the join that a cell has its value from. lift.c says what an instruction makes.
#include "core/flow/slice/term.h"

#include "core/base/text.h"
#include "core/flow/slice/escapes.h"
#include "core/flow/slice/lift.h"
#include "core/stack/kept_registers.h"

enum { LIFT_DEPTH_MAX = 200, COPIES_MAX = 256 };

// A cell's value comes from the instruction at the node, or from the join before it.
struct definition {
    size_t node;
    bool is_join;
};

struct known_cell {
    struct cell cell;
    struct term *written, *joined;
    enum { WAYS_UNSEEN, WAYS_AGREE, WAYS_DIFFER } ways; // into a join
};

struct node_terms {
    struct VECTOR_OF(struct known_cell *) cells;
    struct destination *callee;
    uint64_t registers_asked, registers_changed; // by a call
};

struct cell cell_of_register(int number)
{
    return (struct cell){number, 0, WORD_SIZE};
}

struct cell cell_of_slot(uint64_t address, unsigned size)
{
    return (struct cell){REGISTER_NONE, address, size};
}

bool cell_is_slot(struct cell cell)
{
    return cell.register_number == REGISTER_NONE;
}

static struct node_terms *node_terms(struct activation *activation, size_t node)
{
    if (!activation->terms)
        activation->terms = arena_alloc(activation->arena, (activation->graph->root + 1) * sizeof *activation->terms);
    return &activation->terms[node];
}

static struct known_cell *known_cell(struct activation *activation, size_t node, struct cell cell)
{
    struct node_terms *terms = node_terms(activation, node);
    FOR_EACH (known, &terms->cells)
        if ((*known)->cell.register_number == cell.register_number && (*known)->cell.address == cell.address &&
            (*known)->cell.size == cell.size)
            return *known;
    struct known_cell *known = ARENA_NEW(activation->arena, struct known_cell);
    known->cell = cell;
    return *VECTOR_PUSH(activation->arena, &terms->cells, known);
}

const struct destination *callee_at(struct activation *activation, size_t node)
{
    struct node_terms *terms = node_terms(activation, node);
    if (!terms->callee) {
        terms->callee = ARENA_NEW(activation->arena, struct destination);
        *terms->callee = code_destination(activation->examination->space, activation_instruction(activation, node));
    }
    return terms->callee;
}

// gcc keeps values in any register that a callee in its sight leaves alone.
static bool call_changes_register(struct activation *activation, size_t node, int number)
{
    struct node_terms *terms = node_terms(activation, node);
    const struct operand *called = &activation_instruction(activation, node)->operands[0];
    if (!(terms->registers_asked >> number & 1)) {
        terms->registers_asked |= REGISTER_BIT(number);
        if (called->type != OPERAND_CONSTANT || function_may_change(activation->graph->stepper, called->number, number))
            terms->registers_changed |= REGISTER_BIT(number);
    }
    return terms->registers_changed >> number & 1;
}

static bool bytes_overlap(uint64_t address, uint64_t size, struct cell slot)
{
    return address - slot.address < slot.size || slot.address - address < size;
}

static bool writes_slot(struct activation *activation, size_t node, struct cell slot)
{
    const struct instruction *at = activation_instruction(activation, node);
    uint64_t address;
    if (at->operation == OPERATION_CALL && text_contains(callee_at(activation, node)->symbol, "setjmp"))
        return true; // it returns again, after any later store
    if (at->operation == OPERATION_CALL || at->operation == OPERATION_SYSTEM_CALL)
        return slot_has_escaped(activation, slot.address, node);
    if (at->operation == OPERATION_PUSH)
        return activation_frame_register(activation, node, REGISTER_SP, &address) &&
               bytes_overlap(address - WORD_SIZE, WORD_SIZE, slot);
    for (const struct operand *operand = at->operands; operand < at->operands + 2; operand++) {
        if (operand->type != OPERAND_MEMORY || !operand->is_written)
            continue;
        bool is_global = operand->base == REGISTER_NONE && operand->index == REGISTER_NONE;
        if (operand_slot(activation, node, operand, &address)
                ? bytes_overlap(address, operand->size, slot)
                : !is_global && slot_has_escaped(activation, slot.address, node))
            return true;
    }
    return false;
}

static bool writes_cell(struct activation *activation, size_t node, struct cell cell)
{
    if (node == activation->graph->root || --activation->steps_left < 0)
        return true;
    if (cell_is_slot(cell))
        return writes_slot(activation, node, cell);
    const struct instruction *at = activation_instruction(activation, node);
    if (!(at->changed_registers >> cell.register_number & 1))
        return false;
    return at->operation != OPERATION_CALL || call_changes_register(activation, node, cell.register_number);
}

// Whether anything writes the cell between a join's dominator and the join.
static bool ways_differ(struct activation *activation, size_t join, struct cell cell)
{
    const struct graph *graph = activation->graph;
    SCOPED_ARENA(arena);
    struct table seen = {0};
    struct node_list pending = {0};
    VECTOR_PUSH(arena, &pending, join);
    while (pending.count) {
        const struct node *node = &graph->nodes[pending.items[--pending.count]];
        FOR_EACH (predecessor, &node->predecessors) {
            void **mark = table_slot(arena, &seen, *predecessor + 1);
            if (*mark || *predecessor == graph->nodes[join].dominator)
                continue;
            *mark = &seen;
            if (writes_cell(activation, *predecessor, cell))
                return true;
            VECTOR_PUSH(arena, &pending, *predecessor);
        }
    }
    return false;
}

static struct definition definition_find(struct activation *activation, size_t node, struct cell cell)
{
    const struct graph *graph = activation->graph;
    for (;; node = graph->nodes[node].dominator) {
        if (graph->nodes[node].predecessors.count > 1) {
            struct known_cell *known = known_cell(activation, node, cell);
            if (known->ways == WAYS_UNSEEN)
                known->ways = ways_differ(activation, node, cell) ? WAYS_DIFFER : WAYS_AGREE;
            if (known->ways == WAYS_DIFFER)
                return (struct definition){node, true};
        }
        if (writes_cell(activation, graph->nodes[node].dominator, cell))
            return (struct definition){graph->nodes[node].dominator, false};
    }
}

static struct term *term_of_definition(struct activation *activation, struct definition definition, struct cell cell)
{
    static int depth;
    struct term plain = {.node = definition.node, .cell = cell, .size = cell.size};
    if (activation->steps_left < 0 || depth == LIFT_DEPTH_MAX)
        return term_create(activation, plain);
    struct known_cell *known = known_cell(activation, definition.node, cell);
    if (definition.is_join) {
        plain.sort = TERM_JOIN;
        return known->joined = known->joined ? known->joined : term_create(activation, plain);
    }
    if (known->written)
        return known->written;
    if (definition.node == activation->graph->root) {
        plain.sort = !cell_is_slot(cell) || cell.address >= activation->frame_address ? TERM_ENTRY : TERM_UNSET;
        return known->written = term_create(activation, plain);
    }
    depth++;
    known->written = instruction_lift(activation, definition.node, cell);
    depth--;
    return known->written;
}

struct term *term_before(struct activation *activation, size_t node, struct cell cell)
{
    uint64_t address;
    if (activation_frame_register(activation, node, cell.register_number, &address))
        return term_constant(activation, node, address);
    if (!activation->graph->nodes[node].is_reached)
        return term_create(activation, (struct term){.node = activation->graph->root, .cell = cell});
    return term_of_definition(activation, definition_find(activation, node, cell), cell);
}

struct term *term_after(struct activation *activation, size_t node, struct cell cell)
{
    if (writes_cell(activation, node, cell))
        return term_of_definition(activation, (struct definition){node, false}, cell);
    return term_before(activation, node, cell);
}

size_t cell_writer(struct activation *activation, size_t node, struct cell cell)
{
    struct definition definition = definition_find(activation, node, cell);
    return definition.is_join || definition.node == activation->graph->root ? NO_NODE : definition.node;
}

static bool is_in_frame(const struct activation *activation, size_t node, uint64_t address)
{
    enum { STACK_ARGUMENT_BYTES_MAX = 512 };
    uint64_t bottom;
    if (!activation_frame_register(activation, node, REGISTER_SP, &bottom) &&
        !activation_frame_register(activation, activation->node, REGISTER_SP, &bottom))
        return false;
    return address >= bottom - RED_ZONE && address < activation->frame_address + STACK_ARGUMENT_BYTES_MAX;
}

struct term *term_stored(struct activation *activation, const struct term *load)
{
    if (load->sort != TERM_LOAD || load->parts[0]->sort != TERM_CONSTANT ||
        !is_in_frame(activation, load->node, load->parts[0]->number))
        return NULL;
    return term_before(activation, load->node, cell_of_slot(load->parts[0]->number, load->size));
}

static struct term *term_copied_from(struct activation *activation, const struct term *term)
{
    return term->sort == TERM_COPY ? term->parts[0] : term_stored(activation, term);
}

struct term_source term_source(struct activation *activation, struct term *term)
{
    struct term_source source = {term, WORD_SIZE};
    for (int i = 0; i < COPIES_MAX; i++) {
        struct term *earlier = term_copied_from(activation, source.term);
        if (!earlier)
            break;
        source = (struct term_source){earlier, source.term->size < source.size ? source.term->size : source.size};
    }
    return source;
}

struct term *term_whole_source(struct activation *activation, struct term *term)
{
    for (int i = 0; i < COPIES_MAX && term->size == WORD_SIZE; i++) {
        struct term *earlier = term_copied_from(activation, term);
        if (!earlier)
            break;
        term = earlier;
    }
    return term;
}

bool terms_agree(struct activation *activation, struct term *left, struct term *right, unsigned size)
{
    struct term_source first = term_source(activation, left), second = term_source(activation, right);
    if (first.term == second.term && first.size >= size && second.size >= size)
        return true;
    return term_whole_source(activation, left) == term_whole_source(activation, right);
}

#include "core/flow/slice/lift.h"

enum { SHORT_SIZE = 2, WORD_BITS = 8 * WORD_SIZE };

struct term *term_create(struct activation *activation, struct term term)
{
    return arena_copy(activation->arena, &term, sizeof term);
}

static struct term *term_plain(struct activation *activation, enum term_sort sort, size_t node, unsigned size)
{
    return term_create(activation,
                       (struct term){.sort = sort, .node = node, .cell = cell_of_register(REGISTER_PC), .size = size});
}

struct term *term_constant(struct activation *activation, size_t node, uint64_t number)
{
    struct term *constant = term_plain(activation, TERM_CONSTANT, node, WORD_SIZE);
    constant->number = number;
    return constant;
}

bool operand_slot(const struct activation *activation, size_t node, const struct operand *operand, uint64_t *address)
{
    if (operand->type != OPERAND_MEMORY || operand->index != REGISTER_NONE ||
        !activation_frame_register(activation, node, operand->base, address))
        return false;
    *address += operand->number;
    return true;
}

static void sum_add(struct term *sum, struct term *part, uint64_t scale)
{
    if (part->sort == TERM_CONSTANT) {
        sum->number += part->number * scale;
        return;
    }
    int position = sum->parts[0] && sum->parts[0] != part;
    sum->parts[position] = part;
    sum->scales[position] += scale;
}

static struct term *sum_finish(struct activation *activation, struct term *sum)
{
    if (!sum->parts[0])
        return term_constant(activation, sum->node, number_truncate(sum->number, sum->size));
    bool adds_nothing = !sum->number && !sum->parts[1] && sum->scales[0] == 1 && sum->size == WORD_SIZE;
    return adds_nothing ? sum->parts[0] : sum;
}

static struct term *copy_create(struct activation *activation, size_t node, struct term *from, unsigned size)
{
    struct term *copy = term_plain(activation, TERM_COPY, node, size);
    copy->parts[0] = from;
    return copy;
}

// What counts of an index or a factor.
static struct term *narrow_lift(struct activation *activation, size_t node, const struct operand *operand, int number)
{
    struct term *whole = term_before(activation, node, cell_of_register(number));
    unsigned size = operand->narrow_size;
    if (!size || (whole->sort == TERM_LOAD && whole->size <= size && (!operand->is_signed || whole->size < size)))
        return whole;
    if (whole->sort == TERM_CONSTANT)
        return term_constant(activation, whole->node,
                             operand->is_signed ? (uint64_t)number_sign_extend(whole->number, size)
                                                : number_truncate(whole->number, size));
    if (!whole->extension || whole->extension->size != size || whole->extension->is_signed != operand->is_signed) {
        whole->extension = copy_create(activation, node, whole, size);
        whole->extension->is_signed = operand->is_signed;
    }
    return whole->extension;
}

static uint64_t thread_pointer(const struct activation *activation)
{
    return activation->examination->target->threads.items[0].thread_pointer;
}

static struct term *address_sum(struct activation *activation, size_t node, const struct operand *operand,
                                unsigned size)
{
    struct term *sum = term_plain(activation, TERM_SUM, node, size);
    sum->number = operand->number + (operand->is_thread_local ? thread_pointer(activation) : 0);
    if (operand->base != REGISTER_NONE)
        sum_add(sum, term_before(activation, node, cell_of_register(operand->base)), 1);
    if (operand->index != REGISTER_NONE)
        sum_add(sum, narrow_lift(activation, node, operand, operand->index), operand->scale);
    return sum_finish(activation, sum);
}

struct term *operand_address_lift(struct activation *activation, size_t node, const struct operand *operand)
{
    return address_sum(activation, node, operand, WORD_SIZE);
}

// The thread pointer's own word and the loader's table hold addresses that never change.
static bool word_is_fixed(const struct activation *activation, uint64_t address)
{
    const struct image *image = activation->graph->image;
    uint64_t table;
    size_t size;
    if (address == thread_pointer(activation))
        return address;
    return module_section(image->module, ".got", &table, &size) && address - image->bias - table < size;
}

// A narrow move leaves the register as a whole unknown, but not the bytes that the next instruction takes from it.
static const struct operand *narrow_source(struct activation *activation, size_t node, const struct operand *operand)
{
    if (operand->type != OPERAND_REGISTER || operand->size != SHORT_SIZE || !node ||
        cell_writer(activation, node, cell_of_register(operand->base)) != node - 1)
        return NULL;
    const struct instruction *move = activation_instruction(activation, node - 1);
    return move->operation == OPERATION_MOVE && move->operands[0].size == SHORT_SIZE &&
                   move->operands[1].size == SHORT_SIZE
               ? &move->operands[1]
               : NULL;
}

struct term *operand_lift(struct activation *activation, size_t node, const struct operand *operand)
{
    const struct operand *source = narrow_source(activation, node, operand);
    if (source)
        return operand_lift(activation, node - 1, source);
    if (operand->type == OPERAND_REGISTER)
        return narrow_lift(activation, node, operand, operand->base);
    if (operand->type == OPERAND_CONSTANT)
        return term_constant(activation, node, operand->number);
    if (operand->type != OPERAND_MEMORY || operand->size > WORD_SIZE)
        return term_plain(activation, TERM_UNKNOWN, node, WORD_SIZE);
    struct term *address = operand_address_lift(activation, node, operand);
    uint64_t word;
    if (operand->base == REGISTER_NONE && address->sort == TERM_CONSTANT && operand->size == WORD_SIZE &&
        word_is_fixed(activation, address->number) &&
        target_read(activation->examination->target, address->number, &word, sizeof word))
        return term_constant(activation, node, word);
    struct term *load = term_plain(activation, TERM_LOAD, node, operand->size);
    load->parts[0] = address;
    return load;
}

static struct term *move_lift(struct activation *activation, size_t node, const struct instruction *at)
{
    const struct operand *to = &at->operands[0], *from = &at->operands[1];
    struct term *moved = operand_lift(activation, node, from);
    bool is_signed = at->operation == OPERATION_MOVE_SIGNED;
    unsigned size = from->type == OPERAND_CONSTANT ? to->size : from->size;
    if (moved->sort == TERM_CONSTANT && (size < WORD_SIZE || from->type == OPERAND_CONSTANT)) {
        uint64_t number =
            is_signed ? (uint64_t)number_sign_extend(moved->number, size) : number_truncate(moved->number, size);
        return term_constant(activation, moved->node, number_truncate(number, to->size));
    }
    if (!is_signed && (size == WORD_SIZE || from->type == OPERAND_MEMORY))
        return moved;
    struct term *copy = copy_create(activation, node, moved, size);
    copy->is_signed = is_signed;
    copy->cell.size = to->size;
    return copy;
}

// Fails unless one factor is a constant.
static bool product_add(struct activation *activation, size_t node, const struct operand *operands, struct term *sum)
{
    struct term *left = operand_lift(activation, node, &operands[1]),
                *right = operand_lift(activation, node, &operands[2]);
    if (right->sort == TERM_CONSTANT)
        sum_add(sum, left, right->number);
    else if (left->sort == TERM_CONSTANT)
        sum_add(sum, right, left->number);
    else
        return false;
    if (operands[3].type == OPERAND_REGISTER)
        sum_add(sum, operand_lift(activation, node, &operands[3]), 1);
    return true;
}

// A wide constant is built a piece at a time.
static struct term *insertion_lift(struct activation *activation, size_t node, const struct operand *operands)
{
    struct term *before = operand_lift(activation, node, &operands[0]);
    uint64_t number = (before->number & ~operands[2].number) | operands[1].number;
    return before->sort == TERM_CONSTANT
               ? term_constant(activation, before->node, number_truncate(number, operands[0].size))
               : NULL;
}

static struct term *arithmetic_lift(struct activation *activation, size_t node, const struct instruction *at)
{
    const struct operand *operands = at->operands;
    struct term *sum = term_plain(activation, TERM_SUM, node, operands[0].size);
    if (at->operation == OPERATION_MULTIPLY) {
        if (!product_add(activation, node, operands, sum))
            return NULL;
    } else if (at->operation == OPERATION_SHIFT_LEFT && operands[1].type == OPERAND_CONSTANT) {
        sum_add(sum, operand_lift(activation, node, &operands[0]), 1ULL << operands[1].number % WORD_BITS);
    } else if (at->operation == OPERATION_ADD || at->operation == OPERATION_SUBTRACT) {
        sum_add(sum, operand_lift(activation, node, &operands[0]), 1);
        sum_add(sum, operand_lift(activation, node, &operands[1]), at->operation == OPERATION_ADD ? 1 : UINT64_MAX);
    } else {
        return NULL;
    }
    return sum_finish(activation, sum);
}

static struct term *select_lift(struct activation *activation, size_t node, const struct instruction *at)
{
    struct term *select = term_plain(activation, TERM_SELECT, node, at->operands[0].size);
    select->parts[0] = operand_lift(activation, node, &at->operands[2]);
    select->parts[1] = operand_lift(activation, node, &at->operands[1]);
    return select;
}

static struct term *pop_lift(struct activation *activation, size_t node)
{
    struct operand top = {.type = OPERAND_MEMORY, .base = REGISTER_SP, .index = REGISTER_NONE, .size = WORD_SIZE};
    return operand_lift(activation, node, &top);
}

static struct term *register_write_lift(struct activation *activation, size_t node, int number)
{
    const struct instruction *at = activation_instruction(activation, node);
    const struct operand *to = &at->operands[0];
    if (at->operation == OPERATION_CALL)
        return number == REGISTER_RESULT ? term_plain(activation, TERM_RESULT, node, WORD_SIZE) : NULL;
    // A narrower write keeps the rest of the register.
    if (to->type != OPERAND_REGISTER || to->base != number || !to->is_written || to->size < HALF_WORD)
        return NULL;
    switch (at->operation) {
    case OPERATION_MOVE:
    case OPERATION_MOVE_SIGNED:
        return move_lift(activation, node, at);
    case OPERATION_ADDRESS:
        return address_sum(activation, node, &at->operands[1], to->size);
    case OPERATION_SELECT:
        return select_lift(activation, node, at);
    case OPERATION_INSERT:
        return insertion_lift(activation, node, at->operands);
    case OPERATION_POP:
        return pop_lift(activation, node);
    default:
        return arithmetic_lift(activation, node, at);
    }
}

// NULL unless the instruction writes the slot's very bytes.
static struct term *slot_write_lift(struct activation *activation, size_t node, struct cell slot)
{
    const struct instruction *at = activation_instruction(activation, node);
    uint64_t address;
    struct term *stored = NULL;
    if (at->operation == OPERATION_PUSH) {
        if (activation_frame_register(activation, node, REGISTER_SP, &address) && address - WORD_SIZE == slot.address)
            stored = operand_lift(activation, node, &at->operands[0]);
    } else if (operand_slot(activation, node, &at->operands[0], &address) && address == slot.address &&
               at->operands[0].size >= slot.size) {
        stored = at->operation == OPERATION_MOVE ? operand_lift(activation, node, &at->operands[1])
                                                 : arithmetic_lift(activation, node, at);
    }
    return stored ? copy_create(activation, node, stored, slot.size) : NULL;
}

struct term *instruction_lift(struct activation *activation, size_t node, struct cell cell)
{
    struct term *term = cell_is_slot(cell) ? slot_write_lift(activation, node, cell)
                                           : register_write_lift(activation, node, cell.register_number);
    if (!term)
        term = term_plain(activation, TERM_UNKNOWN, node, cell.size);
    if (cell_is_slot(cell))
        term->cell = cell;
    return term;
}

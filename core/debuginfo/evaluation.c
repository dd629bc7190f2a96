#include "core/debuginfo/evaluation.h"

#include "core/base/text.h"
#include "core/debuginfo/pushed_arguments.h"

#include <string.h>

enum { STACK_MAX = 32, STEPS_MAX = 1000, REGISTER_NUMBER_MAX = 1024 };

struct evaluation {
    const struct machine *machine;
    Dwarf_Attribute *attribute;
    struct number stack[STACK_MAX];
    size_t depth;
    struct location result; // LOCATION_MEMORY until an operation says otherwise
    bool has_failed, is_unreadable;
};

static void require(struct evaluation *evaluation, bool condition)
{
    evaluation->has_failed |= !condition;
}

static void push(struct evaluation *evaluation, struct number number)
{
    require(evaluation, evaluation->depth < STACK_MAX);
    if (!evaluation->has_failed)
        evaluation->stack[evaluation->depth++] = number;
}

static void push_word(struct evaluation *evaluation, uint64_t word)
{
    push(evaluation, number_make(GENERIC_TYPE, word));
}

static struct number peek(struct evaluation *evaluation, uint64_t below)
{
    require(evaluation, below < evaluation->depth);
    return evaluation->has_failed ? number_make(GENERIC_TYPE, 0) : evaluation->stack[evaluation->depth - 1 - below];
}

static struct number pop(struct evaluation *evaluation)
{
    struct number top = peek(evaluation, 0);
    evaluation->depth -= !evaluation->has_failed;
    return top;
}

static uint64_t pop_word(struct evaluation *evaluation)
{
    return (uint64_t)pop(evaluation).bits;
}

int operation_register(const Dwarf_Op *operation)
{
    if (operation->atom >= DW_OP_reg0 && operation->atom <= DW_OP_reg31)
        return operation->atom - DW_OP_reg0;
    return operation->atom == DW_OP_regx && operation->number < REGISTER_NUMBER_MAX ? (int)operation->number
                                                                                    : REGISTER_NONE;
}

static struct location register_content(const struct registers *registers, uint64_t number)
{
    uint64_t vector = number - VECTOR_REGISTER_FIRST;
    if (vector < VECTOR_REGISTER_COUNT && registers->vectors)
        return location_of_bytes(registers->vectors + vector * VECTOR_REGISTER_SIZE, VECTOR_REGISTER_SIZE);
    int own = register_from_dwarf(number);
    if (!register_is_known(registers, own))
        return LOCATION_NONE;
    struct location location = location_of_number(registers->values[own]);
    location.register_number = own <= REGISTER_PC ? own : REGISTER_NONE;
    return location;
}

static struct location register_location(struct evaluation *evaluation, uint64_t number)
{
    const struct machine *machine = evaluation->machine;
    struct location location = register_content(&machine->registers, number);
    struct registers inner;
    if (location.type != LOCATION_BYTES && number < VECTOR_REGISTER_FIRST + VECTOR_REGISTER_COUNT &&
        machine->kept_register_find && machine->kept_register_find(machine, (int)number, &inner))
        location = register_content(&inner, number);
    require(evaluation, location.type == LOCATION_BYTES);
    // A frame that has vector registers has all the others too, though they were not captured.
    evaluation->is_unreadable |= location.type != LOCATION_BYTES && machine->registers.vectors;
    return location;
}

static struct number load(struct evaluation *evaluation, struct location location, struct number_type type,
                          uint64_t size)
{
    number_bits bits = 0;
    if (!evaluation->has_failed &&
        (size > type.size || !location_read(evaluation->machine->target, &location, &bits, size)))
        evaluation->has_failed = evaluation->is_unreadable = true;
    return number_make(type, bits);
}

static uint64_t register_word(struct evaluation *evaluation, uint64_t number)
{
    return (uint64_t)load(evaluation, register_location(evaluation, number), GENERIC_TYPE, WORD_SIZE).bits;
}

static uint64_t frame_base(struct evaluation *evaluation)
{
    struct machine machine = *evaluation->machine;
    Dwarf_Attribute attribute;
    struct location base = LOCATION_NONE;
    if (machine.function && dwarf_attr(machine.function->scopes->dies.items, DW_AT_frame_base, &attribute)) {
        machine.function = NULL; // or damaged DWARF could define it by itself
        base = location_evaluate(&machine, &attribute);
    }
    if (base.type == LOCATION_BYTES)
        memcpy(&base.address, base.bytes, sizeof base.address);
    require(evaluation, base.type >= LOCATION_MEMORY);
    evaluation->is_unreadable |= machine.frame_address == 0 && base.type < LOCATION_MEMORY; // the stack is lost
    if (base.type != LOCATION_BYTES || base.register_number != REGISTER_SP)
        return base.address;
    uint64_t pushed = pushed_arguments_size(evaluation->machine->function, machine.address);
    // What a call passes may have been worked out before the pushes or after them.
    require(evaluation, !pushed || dwarf_whatattr(evaluation->attribute) == DW_AT_location);
    return base.address + pushed;
}

// A realigned frame has its variables at one offset from the stack pointer for the whole function.
static uint64_t base_register_word(struct evaluation *evaluation, uint64_t number)
{
    const struct machine *machine = evaluation->machine;
    if (number == REGISTER_SP && machine->function && dwarf_whatattr(evaluation->attribute) == DW_AT_location &&
        dwarf_hasform(evaluation->attribute, DW_FORM_exprloc))
        require(evaluation, !arguments_may_be_pushed(machine->function, machine->address));
    return register_word(evaluation, number);
}

static bool operand_attribute(struct evaluation *evaluation, const Dwarf_Op *operation, Dwarf_Attribute *operand)
{
    require(evaluation,
            evaluation->attribute && dwarf_getlocation_attr(evaluation->attribute, operation, operand) == 0);
    return !evaluation->has_failed;
}

static bool operand_die(struct evaluation *evaluation, const Dwarf_Op *operation, Dwarf_Die *die)
{
    require(evaluation, evaluation->attribute && dwarf_getlocation_die(evaluation->attribute, operation, die) == 0);
    return !evaluation->has_failed;
}

// An entry of .debug_addr.
static uint64_t indexed_word(struct evaluation *evaluation, const Dwarf_Op *operation)
{
    Dwarf_Attribute entry;
    Dwarf_Word word = 0;
    if (operand_attribute(evaluation, operation, &entry))
        require(evaluation, dwarf_formaddr(&entry, &word) == 0 || dwarf_formudata(&entry, &word) == 0);
    return word;
}

static struct number_type operand_type(struct evaluation *evaluation, const Dwarf_Op *operation)
{
    Dwarf_Die die;
    if (!operand_die(evaluation, operation, &die))
        return GENERIC_TYPE;
    uint64_t size = die_number(&die, DW_AT_byte_size, 0), encoding = die_number(&die, DW_AT_encoding, 0);
    require(evaluation, size && size <= sizeof(number_bits));
    if (evaluation->has_failed)
        return GENERIC_TYPE;
    if (encoding == DW_ATE_float &&
        (size == sizeof(float) || size == sizeof(double) || text_equal(dwarf_diename(&die), "long double")))
        return (struct number_type){NUMBER_FLOAT, (unsigned)size};
    if (encoding == DW_ATE_float || encoding == DW_ATE_complex_float || encoding == DW_ATE_decimal_float)
        return (struct number_type){NUMBER_OPAQUE, (unsigned)size};
    bool is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
    return (struct number_type){is_signed ? NUMBER_SIGNED : NUMBER_UNSIGNED, (unsigned)size};
}

static void typed_constant_push(struct evaluation *evaluation, const Dwarf_Op *operation)
{
    struct number_type type = operand_type(evaluation, operation);
    Dwarf_Attribute operand;
    Dwarf_Block block;
    if (operand_attribute(evaluation, operation, &operand) && dwarf_formblock(&operand, &block) == 0)
        push(evaluation, load(evaluation, location_of_bytes(block.data, block.length), type, type.size));
    else
        evaluation->has_failed = true;
}

static void passed_argument_push(struct evaluation *evaluation, struct passed_argument argument,
                                 struct number_type type)
{
    struct number passed = {0};
    require(evaluation, !evaluation->has_failed && entry_value_find(evaluation->machine, argument, &passed));
    push(evaluation, number_make(type, passed.bits));
}

static void entry_value_push(struct evaluation *evaluation, const Dwarf_Op *operation)
{
    Dwarf_Attribute operand;
    Dwarf_Op *inner;
    size_t count = 0;
    if (!operand_attribute(evaluation, operation, &operand) || dwarf_getlocation(&operand, &inner, &count) != 0 ||
        count != 1) {
        evaluation->has_failed = true;
        return;
    }
    if (inner->atom == DW_OP_regval_type || inner->atom == DW_OP_GNU_regval_type)
        passed_argument_push(evaluation, (struct passed_argument){(int)(inner->number % REGISTER_NUMBER_MAX), NULL},
                             operand_type(evaluation, inner));
    else
        passed_argument_push(evaluation, (struct passed_argument){operation_register(inner), NULL}, GENERIC_TYPE);
}

static void thread_address_push(struct evaluation *evaluation)
{
    const struct machine *machine = evaluation->machine;
    uint64_t offset = pop_word(evaluation), block = 0;
    if (machine->thread_block_find)
        block = machine->thread_block_find(machine->space, machine->image, machine->thread_pointer);
    // With -gsplit-dwarf, gcc gives the variable's address in the file, not its offset in the block.
    if (offset >= machine->image->thread_block_size)
        offset -= machine->image->thread_block_template;
    if (!block || offset >= machine->image->thread_block_size ||
        space_may_replace_thread_variable(machine->space, machine->image, offset))
        evaluation->has_failed = evaluation->is_unreadable = true;
    push_word(evaluation, block + offset);
}

static void file_address_push(struct evaluation *evaluation, uint64_t in_file)
{
    uint64_t address = space_variable_address(evaluation->machine->space, evaluation->machine->image, in_file);
    if (!address)
        evaluation->has_failed = evaluation->is_unreadable = true;
    push_word(evaluation, address);
}

// Each of the following runs one family of operations, and returns whether this is one of them.

static bool address_operation_run(struct evaluation *evaluation, const Dwarf_Op *operation)
{
    const struct machine *machine = evaluation->machine;
    uint8_t atom = operation->atom;
    if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
        push_word(evaluation, (uint64_t)atom - DW_OP_lit0);
    else if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
        push_word(evaluation, operation->number);
    else if (atom == DW_OP_constx || atom == DW_OP_GNU_const_index)
        push_word(evaluation, indexed_word(evaluation, operation));
    else if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
        push_word(evaluation, base_register_word(evaluation, (uint64_t)atom - DW_OP_breg0) + operation->number);
    else if (atom == DW_OP_bregx)
        push_word(evaluation, register_word(evaluation, operation->number) + operation->number2);
    else if (atom == DW_OP_fbreg)
        push_word(evaluation, frame_base(evaluation) + operation->number);
    else if (atom == DW_OP_addr && operation->number) // the linker leaves 0 for what it has discarded
        file_address_push(evaluation, operation->number);
    else if (atom == DW_OP_addrx || atom == DW_OP_GNU_addr_index)
        file_address_push(evaluation, indexed_word(evaluation, operation));
    else if (atom == DW_OP_call_frame_cfa && machine->frame_address)
        push_word(evaluation, machine->frame_address);
    else if (atom == DW_OP_form_tls_address || atom == DW_OP_GNU_push_tls_address)
        thread_address_push(evaluation);
    else if (atom == DW_OP_deref || atom == DW_OP_deref_size)
        push(evaluation, load(evaluation, location_at(pop_word(evaluation)), GENERIC_TYPE,
                              atom == DW_OP_deref ? WORD_SIZE : operation->number));
    else
        return false;
    return true;
}

static bool typed_operation_run(struct evaluation *evaluation, const Dwarf_Op *operation)
{
    struct number_type type;
    struct number top;
    Dwarf_Die parameter;
    switch (operation->atom) {
    case DW_OP_const_type:
    case DW_OP_GNU_const_type:
        typed_constant_push(evaluation, operation);
        return true;
    case DW_OP_regval_type:
    case DW_OP_GNU_regval_type:
        type = operand_type(evaluation, operation);
        push(evaluation, load(evaluation, register_location(evaluation, operation->number), type, type.size));
        return true;
    case DW_OP_deref_type:
    case DW_OP_GNU_deref_type:
        type = operand_type(evaluation, operation);
        push(evaluation, load(evaluation, location_at(pop_word(evaluation)), type, type.size));
        return true;
    case DW_OP_convert:
    case DW_OP_GNU_convert:
        top = pop(evaluation);
        require(evaluation,
                number_convert(&top, operation->number ? operand_type(evaluation, operation) : GENERIC_TYPE));
        push(evaluation, top);
        return true;
    case DW_OP_reinterpret:
    case DW_OP_GNU_reinterpret:
        type = operation->number ? operand_type(evaluation, operation) : GENERIC_TYPE;
        push(evaluation, number_make(type, pop(evaluation).bits));
        return true;
    case DW_OP_entry_value:
    case DW_OP_GNU_entry_value:
        entry_value_push(evaluation, operation);
        return true;
    case DW_OP_GNU_parameter_ref:
        if (operand_die(evaluation, operation, &parameter))
            passed_argument_push(evaluation, (struct passed_argument){REGISTER_NONE, &parameter}, GENERIC_TYPE);
        return true;
    default:
        return false;
    }
}

// Moves the top entry down, below the `count` - 1 that were under it.
static void stack_rotate(struct evaluation *evaluation, size_t count)
{
    require(evaluation, evaluation->depth >= count);
    if (evaluation->has_failed)
        return;
    struct number *lowest = &evaluation->stack[evaluation->depth - count], top = lowest[count - 1];
    memmove(lowest + 1, lowest, (count - 1) * sizeof top);
    *lowest = top;
}

static bool stack_operation_run(struct evaluation *evaluation, const Dwarf_Op *operation)
{
    uint8_t atom = operation->atom;
    if (atom == DW_OP_dup || atom == DW_OP_over)
        push(evaluation, peek(evaluation, atom == DW_OP_over));
    else if (atom == DW_OP_pick)
        push(evaluation, peek(evaluation, operation->number));
    else if (atom == DW_OP_drop)
        pop(evaluation);
    else if (atom == DW_OP_swap || atom == DW_OP_rot)
        stack_rotate(evaluation, atom == DW_OP_swap ? 2 : 3);
    else
        return atom == DW_OP_nop;
    return true;
}

static bool result_operation_run(struct evaluation *evaluation, const Dwarf_Op *operation)
{
    Dwarf_Block block;
    if (operation_register(operation) != REGISTER_NONE) {
        evaluation->result = register_location(evaluation, (uint64_t)operation_register(operation));
    } else if (operation->atom == DW_OP_stack_value) {
        struct number top = pop(evaluation);
        evaluation->result = location_of_bytes(&top.bits, top.type.size);
    } else if (operation->atom == DW_OP_implicit_value && evaluation->attribute &&
               dwarf_getlocation_implicit_value(evaluation->attribute, operation, &block) == 0) {
        evaluation->result = location_of_bytes(block.data, block.length);
    } else {
        return false;
    }
    return true;
}

// Whatever is left must be arithmetic.
static void arithmetic_run(struct evaluation *evaluation, const Dwarf_Op *operation)
{
    uint8_t atom = operation->atom;
    struct number top = pop(evaluation);
    if (atom == DW_OP_plus_uconst) {
        top = number_make(top.type, top.bits + operation->number);
    } else if (atom == DW_OP_neg || atom == DW_OP_not || atom == DW_OP_abs) {
        require(evaluation, number_unary(&top, atom));
    } else {
        struct number right = top;
        top = pop(evaluation);
        require(evaluation, number_binary(&top, &right, atom));
    }
    push(evaluation, top);
}

// A jump counts bytes from the end of its own three.
static size_t jump_index(const Dwarf_Op *operations, size_t count, const Dwarf_Op *jump)
{
    uint64_t offset = jump->offset + 3 + (uint64_t)(int16_t)jump->number;
    size_t index = 0;
    while (index < count && operations[index].offset < offset)
        index++;
    return index;
}

static void operations_run(struct evaluation *evaluation, const Dwarf_Op *operations, size_t count)
{
    evaluation->result = location_at(0);
    require(evaluation, count > 0);
    for (size_t index = 0, steps = 0; !evaluation->has_failed && index < count; steps++) {
        const Dwarf_Op *operation = &operations[index++];
        require(evaluation, steps < STEPS_MAX);
        if (operation->atom == DW_OP_skip || operation->atom == DW_OP_bra) {
            if (operation->atom == DW_OP_skip || pop(evaluation).bits)
                index = jump_index(operations, count, operation);
        } else if (!address_operation_run(evaluation, operation) && !result_operation_run(evaluation, operation) &&
                   !stack_operation_run(evaluation, operation) && !typed_operation_run(evaluation, operation)) {
            arithmetic_run(evaluation, operation);
        }
    }
}

struct location piece_evaluate(const struct machine *machine, Dwarf_Attribute *attribute, const Dwarf_Op *operations,
                               size_t count)
{
    struct evaluation evaluation = {.machine = machine, .attribute = attribute};
    operations_run(&evaluation, operations, count);
    if (evaluation.result.type == LOCATION_MEMORY)
        evaluation.result.address = pop_word(&evaluation);
    if (!evaluation.has_failed)
        return evaluation.result;
    struct location failure = LOCATION_NONE;
    failure.type = evaluation.is_unreadable ? LOCATION_UNREADABLE : LOCATION_OPTIMIZED_OUT;
    return failure;
}

bool number_evaluate(const struct machine *machine, Dwarf_Attribute *attribute, struct number *number)
{
    struct evaluation evaluation = {.machine = machine, .attribute = attribute};
    Dwarf_Op *operations;
    size_t count;
    if (dwarf_getlocation(attribute, &operations, &count) != 0)
        return false;
    operations_run(&evaluation, operations, count);
    // clang writes a call's target as a register.
    *number = evaluation.result.type == LOCATION_BYTES ? load(&evaluation, evaluation.result, GENERIC_TYPE, WORD_SIZE)
                                                       : pop(&evaluation);
    return !evaluation.has_failed;
}

#include "core/debuginfo/location.h"

#include "core/arch/instruction.h"
#include "core/debuginfo/scopes.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

enum { STACK_MAX = 32, STEPS_MAX = 1000 };

struct evaluation {
    const struct machine *machine;
    Dwarf_Attribute *attribute; // NULL for unwind rules
    uint64_t stack[STACK_MAX];
    size_t depth;
    bool has_failed, is_unreadable;
};

static struct location location_failed(enum location_type type)
{
    return (struct location){.type = type, .register_number = REGISTER_NONE};
}

struct location location_of_number(uint64_t number)
{
    struct location location = {.type = LOCATION_BYTES, .register_number = REGISTER_NONE, .size = sizeof number};
    memcpy(location.bytes, &number, sizeof number);
    return location;
}

static struct location location_of_block(const Dwarf_Block *block)
{
    struct location location = location_of_number(0);
    location.size = block->length < LOCATION_BYTES_MAX ? block->length : LOCATION_BYTES_MAX;
    memcpy(location.bytes, block->data, location.size);
    return location;
}

static void push(struct evaluation *evaluation, uint64_t value)
{
    if (evaluation->depth == STACK_MAX)
        evaluation->has_failed = true;
    else
        evaluation->stack[evaluation->depth++] = value;
}

static uint64_t peek(struct evaluation *evaluation, uint64_t below)
{
    evaluation->has_failed |= below >= evaluation->depth;
    return evaluation->has_failed ? 0 : evaluation->stack[evaluation->depth - 1 - below];
}

static uint64_t pop(struct evaluation *evaluation)
{
    uint64_t value = peek(evaluation, 0);
    evaluation->depth -= !evaluation->has_failed;
    return value;
}

static uint64_t register_read(struct evaluation *evaluation, uint64_t number)
{
    // Only the general registers are captured.
    evaluation->is_unreadable |= number >= REGISTER_COUNT;
    evaluation->has_failed |=
        number >= REGISTER_COUNT || !register_is_known(evaluation->machine->registers, (int)number);
    return evaluation->has_failed ? 0 : evaluation->machine->registers->values[number];
}

static struct location attribute_evaluate(const struct machine *machine, Dwarf_Attribute *attribute);

static uint64_t frame_base(struct evaluation *evaluation)
{
    struct machine machine = *evaluation->machine;
    Dwarf_Attribute attribute;
    struct location base = location_failed(LOCATION_OPTIMIZED_OUT);
    if (machine.function && dwarf_attr(machine.function, DW_AT_frame_base, &attribute)) {
        machine.function = NULL;
        base = attribute_evaluate(&machine, &attribute);
    }
    if (base.type == LOCATION_BYTES)
        memcpy(&base.address, base.bytes, sizeof base.address);
    evaluation->has_failed |= base.type < LOCATION_MEMORY;
    return base.address;
}

static uint64_t indexed_address(struct evaluation *evaluation, const Dwarf_Op *operation)
{
    Dwarf_Attribute entry;
    Dwarf_Addr address = 0;
    evaluation->has_failed |= !evaluation->attribute ||
                              dwarf_getlocation_attr(evaluation->attribute, operation, &entry) != 0 ||
                              dwarf_formaddr(&entry, &address) != 0;
    return address;
}

static bool binary_run(struct evaluation *evaluation, uint8_t atom)
{
    uint64_t right = pop(evaluation), left = pop(evaluation);
    int64_t signed_left = (int64_t)left, signed_right = (int64_t)right;
    bool divides = signed_right > 0;
    // clang-format off
    switch (atom) {
    case DW_OP_and: left &= right; break;
    case DW_OP_or: left |= right; break;
    case DW_OP_xor: left ^= right; break;
    case DW_OP_plus: left += right; break;
    case DW_OP_minus: left -= right; break;
    case DW_OP_mul: left *= right; break;
    case DW_OP_div: left = divides ? (uint64_t)(signed_left / signed_right) : 0; break;
    case DW_OP_mod: left = divides ? left % right : 0; break;
    case DW_OP_shl: left = right < 64 ? left << right : 0; break;
    case DW_OP_shr: left = right < 64 ? left >> right : 0; break;
    case DW_OP_shra: left = (uint64_t)(signed_left >> (right < 64 ? right : 63)); break;
    case DW_OP_eq: left = left == right; break;
    case DW_OP_ne: left = left != right; break;
    case DW_OP_lt: left = signed_left < signed_right; break;
    case DW_OP_le: left = signed_left <= signed_right; break;
    case DW_OP_gt: left = signed_left > signed_right; break;
    case DW_OP_ge: left = signed_left >= signed_right; break;
    default: return false;
    }
    // clang-format on
    push(evaluation, left);
    return divides || (atom != DW_OP_div && atom != DW_OP_mod);
}

static uint64_t memory_load(struct evaluation *evaluation, uint64_t size)
{
    uint64_t value = 0, address = pop(evaluation);
    if (!evaluation->has_failed &&
        (size > sizeof value || !target_read(evaluation->machine->target, address, &value, size)))
        evaluation->has_failed = evaluation->is_unreadable = true;
    return value;
}

// Sets `*result` for the operations that leave one new value on the stack.
static bool value_run(struct evaluation *evaluation, const Dwarf_Op *operation, uint64_t *result)
{
    const struct machine *machine = evaluation->machine;
    uint8_t atom = operation->atom;
    if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
        *result = (uint64_t)atom - DW_OP_lit0;
    else if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
        *result = operation->number;
    else if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
        *result = register_read(evaluation, (uint64_t)atom - DW_OP_breg0) + operation->number;
    else if (atom == DW_OP_bregx)
        *result = register_read(evaluation, operation->number) + operation->number2;
    else if (atom == DW_OP_fbreg)
        *result = frame_base(evaluation) + operation->number;
    else if (atom == DW_OP_addr)
        *result = operation->number + machine->image->bias;
    else if (atom == DW_OP_addrx || atom == DW_OP_GNU_addr_index)
        *result = indexed_address(evaluation, operation) + machine->image->bias;
    else if (atom == DW_OP_call_frame_cfa && machine->frame_address)
        *result = machine->frame_address;
    else if (atom == DW_OP_plus_uconst)
        *result = pop(evaluation) + operation->number;
    else if (atom == DW_OP_neg || atom == DW_OP_not)
        *result = ~pop(evaluation) + (atom == DW_OP_neg);
    else if (atom == DW_OP_deref || atom == DW_OP_deref_size)
        *result = memory_load(evaluation, atom == DW_OP_deref ? WORD_SIZE : operation->number);
    else if (atom == DW_OP_dup || atom == DW_OP_over || atom == DW_OP_pick)
        *result = peek(evaluation, atom == DW_OP_pick ? operation->number : atom == DW_OP_over);
    else
        return false;
    return true;
}

static void operation_run(struct evaluation *evaluation, const Dwarf_Op *operation)
{
    uint64_t value;
    if (value_run(evaluation, operation, &value)) {
        push(evaluation, value);
    } else if (operation->atom == DW_OP_drop) {
        pop(evaluation);
    } else if (operation->atom == DW_OP_swap) {
        uint64_t top = pop(evaluation), second = pop(evaluation);
        push(evaluation, top);
        push(evaluation, second);
    } else if (operation->atom == DW_OP_form_tls_address || operation->atom == DW_OP_GNU_push_tls_address) {
        evaluation->has_failed = evaluation->is_unreadable = true;
    } else if (operation->atom != DW_OP_nop && !binary_run(evaluation, operation->atom)) {
        evaluation->has_failed = true; // entry values, typed and branching operations
    }
}

static struct location piece_evaluate(const struct machine *machine, Dwarf_Attribute *attribute,
                                      const Dwarf_Op *operations, size_t count)
{
    struct evaluation evaluation = {
        .machine = machine, .attribute = attribute, .has_failed = count == 0 || count > STEPS_MAX};
    struct location location = location_failed(LOCATION_MEMORY);
    Dwarf_Block block;
    for (const Dwarf_Op *at = operations; !evaluation.has_failed && at < operations + count; at++) {
        if ((at->atom >= DW_OP_reg0 && at->atom <= DW_OP_reg31) || at->atom == DW_OP_regx) {
            uint64_t number = at->atom == DW_OP_regx ? at->number : (uint64_t)at->atom - DW_OP_reg0;
            location = location_of_number(register_read(&evaluation, number));
            location.register_number = (int)number;
        } else if (at->atom == DW_OP_stack_value) {
            location = location_of_number(pop(&evaluation));
        } else if (at->atom == DW_OP_implicit_value && attribute &&
                   dwarf_getlocation_implicit_value(attribute, at, &block) == 0) {
            location = location_of_block(&block);
        } else {
            operation_run(&evaluation, at);
        }
    }
    if (location.type == LOCATION_MEMORY)
        location.address = pop(&evaluation);
    if (evaluation.has_failed)
        return location_failed(evaluation.is_unreadable ? LOCATION_UNREADABLE : LOCATION_OPTIMIZED_OUT);
    return location;
}

static bool is_piece(const Dwarf_Op *operation)
{
    return operation->atom == DW_OP_piece || operation->atom == DW_OP_bit_piece;
}

// Appends `count` bits at bit `at`. A byte is missing if any of its bits is.
static void piece_append(struct target *target, struct location *whole, uint64_t at, struct location piece,
                         uint64_t count)
{
    uint64_t size = (count + 7) / 8;
    bool is_known = piece.type == LOCATION_MEMORY ? target_read(target, piece.address, piece.bytes, size)
                                                  : piece.type == LOCATION_BYTES && size <= piece.size;
    for (uint64_t bit = 0; bit < count; bit++, at++) {
        if (is_known)
            whole->bytes[at / 8] |= (uint8_t)((piece.bytes[bit / 8] >> bit % 8 & 1) << at % 8);
        else
            whole->missing |= 1ULL << at / 8;
    }
}

static struct location expression_evaluate(const struct machine *machine, Dwarf_Attribute *attribute,
                                           const Dwarf_Op *operations, size_t count)
{
    if (!count || !is_piece(&operations[count - 1]))
        return piece_evaluate(machine, attribute, operations, count);
    struct location whole = {.type = LOCATION_BYTES, .register_number = REGISTER_NONE};
    uint64_t bits = 0;
    for (size_t start = 0, end = 0; end < count; end++) {
        const Dwarf_Op *operation = &operations[end];
        if (!is_piece(operation))
            continue;
        uint64_t unit = operation->atom == DW_OP_piece ? 8 : 1;
        if (operation->number >= (LOCATION_BYTES_MAX * 8 - bits) / unit)
            break;
        bool is_shifted = operation->atom == DW_OP_bit_piece && operation->number2;
        piece_append(machine->target, &whole, bits,
                     piece_evaluate(machine, attribute, operations + start, is_shifted ? 0 : end - start),
                     operation->number * unit);
        bits += operation->number * unit;
        start = end + 1;
    }
    whole.size = bits / 8;
    return whole;
}

static struct location attribute_evaluate(const struct machine *machine, Dwarf_Attribute *attribute)
{
    Dwarf_Op *operations;
    size_t count;
    if (dwarf_getlocation_addr(attribute, machine->address, &operations, &count, 1) <= 0)
        return location_failed(LOCATION_OPTIMIZED_OUT);
    return expression_evaluate(machine, attribute, operations, count);
}

struct location location_of_variable(const struct machine *machine, Dwarf_Die *variable)
{
    Dwarf_Attribute attribute;
    Dwarf_Block block;
    Dwarf_Word number;
    if (dwarf_attr_integrate(variable, DW_AT_location, &attribute))
        return attribute_evaluate(machine, &attribute);
    if (!dwarf_attr_integrate(variable, DW_AT_const_value, &attribute))
        return location_failed(LOCATION_OPTIMIZED_OUT);
    if (dwarf_formudata(&attribute, &number) == 0)
        return location_of_number(number);
    return dwarf_formblock(&attribute, &block) == 0 ? location_of_block(&block)
                                                    : location_failed(LOCATION_OPTIMIZED_OUT);
}

static bool saved_register_read(const struct machine *machine, Dwarf_Frame *frame, int number, uint64_t *value)
{
    Dwarf_Op room[3], *operations;
    size_t count;
    if (dwarf_frame_register(frame, number, room, &operations, &count) != 0)
        return false;
    if (!count) { // not mentioned, so unchanged
        *value = machine->registers->values[number];
        return number != REGISTER_PC && register_is_known(machine->registers, number);
    }
    struct location location = piece_evaluate(machine, NULL, operations, count);
    memcpy(value, location.bytes, sizeof *value);
    return location.type == LOCATION_BYTES ||
           (location.type == LOCATION_MEMORY && target_read(machine->target, location.address, value, sizeof *value));
}

bool debug_frame_step(const struct machine *machine, struct registers *caller)
{
    struct module *module = machine->image->module;
    bool has_section =
        elf_section_named(module->elf, ".debug_frame") || elf_section_named(module_debug_elf(module), ".debug_frame");
    Dwarf_CFI *rules = has_section && module_dwarf(module) ? dwarf_getcfi(module->dwarf) : NULL;
    Dwarf_Frame *frame;
    if (!rules || dwarf_cfi_addrframe(rules, machine->address, &frame) != 0)
        return false;
    Dwarf_Op *operations;
    size_t count;
    struct machine framed = *machine;
    framed.frame_address =
        dwarf_frame_cfa(frame, &operations, &count) == 0 ? piece_evaluate(machine, NULL, operations, count).address : 0;
    *caller = (struct registers){0};
    register_set(caller, REGISTER_SP, framed.frame_address);
    for (int number = 0; number < REGISTER_COUNT; number++) {
        uint64_t value;
        if ((number == REGISTER_PC || (REGISTERS_CALLEE_SAVED >> number & 1)) &&
            saved_register_read(&framed, frame, number, &value))
            register_set(caller, number, value);
    }
    free(frame);
    return framed.frame_address && register_is_known(caller, REGISTER_PC);
}

#include "core/arch/aarch64/decoding.h"

struct operand constant_operand(uint64_t number, unsigned size)
{
    return (struct operand){OPERAND_CONSTANT, REGISTER_NONE, REGISTER_NONE, .size = size, .number = number};
}

struct operand register_operand(int number, unsigned size)
{
    return (struct operand){OPERAND_REGISTER, number, REGISTER_NONE, .size = size};
}

struct operand value_operand(int number, unsigned size)
{
    return number == ZERO_REGISTER ? constant_operand(0, size) : register_operand(number, size);
}

struct operand memory_operand(int base, uint64_t offset, unsigned size)
{
    return (struct operand){OPERAND_MEMORY, base, REGISTER_NONE, .size = size, .number = offset};
}

struct instruction *part_add(struct decoding *decoding, enum operation operation, struct operand first,
                             struct operand second)
{
    struct instruction *part = &decoding->parts[decoding->count++];
    *part = (struct instruction){.operation = operation, .operands = {first, second, NO_OPERAND, NO_OPERAND}};
    return part;
}

struct instruction *assignment_add(struct decoding *decoding, enum operation operation, struct operand to,
                                   struct operand from)
{
    if (to.type == OPERAND_CONSTANT)
        return part_add(decoding, OPERATION_OTHER, NO_OPERAND, operation == OPERATION_ADDRESS ? NO_OPERAND : from);
    to.is_written = true;
    struct instruction *part = part_add(decoding, operation, to, from);
    part->changed_registers = to.type == OPERAND_REGISTER ? REGISTER_BIT(to.base) : 0;
    return part;
}

void part_change(struct instruction *part, int number)
{
    if (number != ZERO_REGISTER)
        part->changed_registers |= REGISTER_BIT(number);
}

enum condition condition_coded(unsigned code)
{
    static const enum condition conditions[16] = {
        [0] = CONDITION_EQUAL, [1] = CONDITION_UNEQUAL,        [2] = CONDITION_ABOVE_OR_EQUAL,
        [3] = CONDITION_BELOW, [4] = CONDITION_NEGATIVE,       [5] = CONDITION_NOT_NEGATIVE,
        [8] = CONDITION_ABOVE, [9] = CONDITION_BELOW_OR_EQUAL, [10] = CONDITION_GREATER_OR_EQUAL,
        [11] = CONDITION_LESS, [12] = CONDITION_GREATER,       [13] = CONDITION_LESS_OR_EQUAL};
    return conditions[code];
}

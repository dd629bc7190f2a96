#include "core/arch/instruction.h"

#include "core/arch/architecture.h"

#include <stdlib.h>

enum { TYPICAL_INSTRUCTION_SIZE = 3 };

void instructions_decode(struct arena *arena, const uint8_t *code, size_t size, uint64_t address,
                         struct instructions *instructions)
{
    struct instruction instruction;
    if (!instructions->capacity) { // growing step by step would leave as much memory again behind
        instructions->capacity = size / TYPICAL_INSTRUCTION_SIZE + 1;
        instructions->items = arena_alloc(arena, instructions->capacity * sizeof instruction);
    }
    for (size_t at = 0, start = 0;
         address % INSTRUCTION_ALIGNMENT == 0 &&
         architecture.instruction_decode(code + start, size - start, address + at, &instruction);) {
        VECTOR_PUSH(arena, instructions, instruction);
        at += instruction.size;
        start = instruction.has_more ? start : at;
    }
}

static int instruction_holds(const void *address, const void *item)
{
    const struct instruction *instruction = item;
    uint64_t wanted = *(const uint64_t *)address;
    return wanted < instruction->address ? -1 : wanted - instruction->address >= instruction->size;
}

const struct instruction *instructions_at(const struct instructions *instructions, uint64_t address)
{
    if (!instructions->count)
        return NULL;
    return bsearch(&address, instructions->items, instructions->count, sizeof *instructions->items, instruction_holds);
}

const struct instruction *instruction_first_part(const struct instruction *part)
{
    return part - part->address % INSTRUCTION_ALIGNMENT;
}

const struct instruction *instruction_last_part(const struct instruction *part)
{
    while (part->has_more)
        part++;
    return part;
}

bool instruction_falls_through(const struct instruction *instruction)
{
    return instruction->operation != OPERATION_JUMP && instruction->operation != OPERATION_RETURN &&
           instruction->operation != OPERATION_STOP && instruction->operation != OPERATION_TRAP;
}

bool instruction_ends_stretch(const struct instruction *instruction)
{
    return instruction->operation == OPERATION_CALL || instruction->operation == OPERATION_BRANCH ||
           !instruction_falls_through(instruction);
}

uint64_t instruction_jump_target(const struct instruction *instruction)
{
    bool jumps = instruction->operation == OPERATION_JUMP || instruction->operation == OPERATION_BRANCH;
    return jumps && instruction->operands[0].type == OPERAND_CONSTANT ? instruction->operands[0].number : 0;
}

bool operand_address(const struct operand *operand, const struct registers *registers, uint64_t *address)
{
    bool has_base = operand->base != REGISTER_NONE, has_index = operand->index != REGISTER_NONE;
    if (operand->type != OPERAND_MEMORY || operand->is_thread_local ||
        (has_base && !register_is_known(registers, operand->base)) ||
        (has_index && !register_is_known(registers, operand->index)))
        return false;
    uint64_t index = has_index ? registers->values[operand->index] : 0;
    if (operand->narrow_size)
        index = operand->is_signed ? (uint64_t)number_sign_extend(index, operand->narrow_size)
                                   : number_truncate(index, operand->narrow_size);
    *address = operand->number + (has_base ? registers->values[operand->base] : 0) + index * operand->scale;
    return true;
}

bool operand_holds(const struct operand *operand, uint64_t start, uint64_t address)
{
    return address_untagged(address) - address_untagged(start) < (operand->size ? operand->size : 1);
}

bool operand_overlaps(const struct operand *operand, uint64_t start, uint64_t address, size_t size)
{
    return operand_holds(operand, start, address) || address_untagged(start) - address_untagged(address) < size;
}

uint64_t number_truncate(uint64_t number, size_t size)
{
    return size >= WORD_SIZE ? number : number & ((1ULL << size * 8) - 1);
}

int64_t number_sign_extend(uint64_t number, size_t size)
{
    uint64_t sign = size && size < WORD_SIZE ? 1ULL << (size * 8 - 1) : 0;
    return (int64_t)((number_truncate(number, size) ^ sign) - sign);
}

const struct operand *instruction_stored_operand(const struct instruction *instruction)
{
    for (const struct operand *operand = instruction->operands; operand < instruction->operands + OPERANDS_MAX;
         operand++)
        if (operand->type == OPERAND_MEMORY && operand->is_written)
            return operand;
    return NULL;
}

enum condition condition_negated(enum condition condition)
{
    static const enum condition opposites[][2] = {
        {CONDITION_EQUAL, CONDITION_UNEQUAL},         {CONDITION_LESS, CONDITION_GREATER_OR_EQUAL},
        {CONDITION_GREATER, CONDITION_LESS_OR_EQUAL}, {CONDITION_BELOW, CONDITION_ABOVE_OR_EQUAL},
        {CONDITION_ABOVE, CONDITION_BELOW_OR_EQUAL},  {CONDITION_ODD, CONDITION_EVEN},
        {CONDITION_NEGATIVE, CONDITION_NOT_NEGATIVE}};
    for (size_t i = 0; i < COUNT_OF(opposites); i++)
        if (condition == opposites[i][0] || condition == opposites[i][1])
            return opposites[i][condition == opposites[i][0]];
    return CONDITION_OTHER;
}

bool condition_holds(enum condition condition, uint64_t left, uint64_t right, unsigned size)
{
    switch (condition) {
    case CONDITION_EQUAL:
        return left == right;
    case CONDITION_LESS:
        return number_sign_extend(left, size) < number_sign_extend(right, size);
    case CONDITION_GREATER:
        return number_sign_extend(left, size) > number_sign_extend(right, size);
    case CONDITION_BELOW:
        return left < right;
    case CONDITION_ABOVE:
        return left > right;
    case CONDITION_ODD:
        return (left - right) % 2;
    case CONDITION_NEGATIVE:
        return number_sign_extend(left - right, size) < 0;
    default:
        return !condition_holds(condition_negated(condition), left, right, size);
    }
}

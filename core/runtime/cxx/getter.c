#include "core/runtime/cxx/getter.h"

#include "core/base/text.h"
#include "core/stack/code.h"

#include <string.h>

enum { STEPS_MAX = 200, STACK_BYTES = 1024 };

// Not canonical, so no real address falls in it.
#define STACK_BASE 0x1000000000000000

struct emulator {
    struct examination *examination;
    struct registers registers;
    uint8_t stack[STACK_BYTES];
};

static uint8_t *stack_at(struct emulator *emulator, uint64_t address, size_t size)
{
    return address - STACK_BASE <= STACK_BYTES - size ? emulator->stack + (address - STACK_BASE) : NULL;
}

static bool memory_load(struct emulator *emulator, uint64_t address, size_t size, uint64_t *value)
{
    *value = 0;
    if (size > WORD_SIZE)
        return false;
    const uint8_t *slot = stack_at(emulator, address, size);
    return slot ? memcpy(value, slot, size) != NULL : target_read(emulator->examination->target, address, value, size);
}

static bool operand_load(struct emulator *emulator, const struct operand *operand, uint64_t *value)
{
    uint64_t address;
    if (operand->type == OPERAND_MEMORY)
        return operand_address(operand, &emulator->registers, &address) &&
               memory_load(emulator, address, operand->size, value);
    *value = operand->type == OPERAND_REGISTER
                 ? number_truncate(emulator->registers.values[operand->base], operand->size)
                 : operand->number;
    return operand->type != OPERAND_OTHER;
}

static bool operand_store(struct emulator *emulator, const struct operand *operand, uint64_t value)
{
    uint64_t address;
    if (operand->type == OPERAND_REGISTER) {
        register_set(&emulator->registers, operand->base, number_truncate(value, operand->size));
        return true;
    }
    uint8_t *slot = operand->size <= WORD_SIZE && operand_address(operand, &emulator->registers, &address)
                        ? stack_at(emulator, address, operand->size)
                        : NULL;
    return slot && memcpy(slot, &value, operand->size);
}

static bool push(struct emulator *emulator, uint64_t value)
{
    uint8_t *slot = stack_at(emulator, emulator->registers.values[REGISTER_SP] -= WORD_SIZE, WORD_SIZE);
    return slot && memcpy(slot, &value, WORD_SIZE);
}

static bool pop(struct emulator *emulator, int number)
{
    uint64_t *values = emulator->registers.values, top = values[REGISTER_SP];
    values[REGISTER_SP] += WORD_SIZE;
    return memory_load(emulator, top, WORD_SIZE, &values[number]);
}

static bool call_enter(struct emulator *emulator)
{
    uint64_t *values = emulator->registers.values;
    values[REGISTER_LINK] = values[REGISTER_PC];
    return !CALL_PUSH_SIZE || push(emulator, values[REGISTER_PC]);
}

static bool call_leave(struct emulator *emulator)
{
    uint64_t *values = emulator->registers.values;
    values[REGISTER_PC] = values[REGISTER_LINK];
    return !CALL_PUSH_SIZE || pop(emulator, REGISTER_PC);
}

static bool transfer(struct emulator *emulator, const struct instruction *instruction)
{
    uint64_t *values = emulator->registers.values;
    struct destination destination = code_destination(emulator->examination->space, instruction);
    if (instruction->operation == OPERATION_CALL && !call_enter(emulator))
        return false;
    // The loader may not have bound std::string::c_str yet.
    if (text_starts(destination.symbol, "_ZNKSt7__cxx1112basic_stringIc") &&
        (text_ends(destination.symbol, "5c_strEv") || text_ends(destination.symbol, "4dataEv")))
        return memory_load(emulator, values[REGISTER_FIRST_ARGUMENT], WORD_SIZE, &values[REGISTER_RESULT]) &&
               call_leave(emulator);
    values[REGISTER_PC] = destination.address ? destination.address : instruction_jump_target(instruction);
    return values[REGISTER_PC];
}

static bool instruction_run(struct emulator *emulator, const struct instruction *instruction)
{
    const struct operand *to = &instruction->operands[0], *from = &instruction->operands[1];
    uint64_t *values = emulator->registers.values, left, right;
    values[REGISTER_PC] += instruction->size;
    switch (instruction->operation) {
    case OPERATION_NOTHING:
        return true;
    case OPERATION_MOVE:
        return operand_load(emulator, from, &right) && operand_store(emulator, to, right);
    case OPERATION_ADDRESS:
        return operand_address(from, &emulator->registers, &right) && operand_store(emulator, to, right);
    case OPERATION_ADD:
    case OPERATION_SUBTRACT:
        return operand_load(emulator, to, &left) && operand_load(emulator, from, &right) &&
               operand_store(emulator, to, instruction->operation == OPERATION_ADD ? left + right : left - right);
    case OPERATION_PUSH:
        return operand_load(emulator, to, &left) && push(emulator, left);
    case OPERATION_POP:
        return to->type == OPERAND_REGISTER && pop(emulator, to->base);
    case OPERATION_LEAVE:
        values[REGISTER_SP] = values[REGISTER_FP];
        return pop(emulator, REGISTER_FP);
    case OPERATION_RETURN:
        return call_leave(emulator);
    case OPERATION_CALL:
    case OPERATION_JUMP:
        return transfer(emulator, instruction);
    default:
        return false;
    }
}

uint64_t getter_emulate(struct examination *examination, uint64_t function, uint64_t object)
{
    struct emulator emulator = {.examination = examination, .registers.known = REGISTERS_GENERAL};
    uint64_t *values = emulator.registers.values;
    values[REGISTER_PC] = function;
    values[REGISTER_FIRST_ARGUMENT] = object;
    values[REGISTER_SP] = STACK_BASE + STACK_BYTES - CALL_PUSH_SIZE; // the return address is 0, wherever that is kept
    struct instruction instruction;
    for (int step = 0; values[REGISTER_PC]; step++)
        if (step == STEPS_MAX || !code_instruction_at(examination->space, values[REGISTER_PC], &instruction) ||
            !instruction_run(&emulator, &instruction))
            return 0;
    return values[REGISTER_RESULT];
}

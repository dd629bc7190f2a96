#include "core/stack/kept_registers.h"

#include "core/stack/code.h"

enum { FUNCTIONS_MAX = 16, FUNCTION_BYTES_MAX = 8 << 10 };

// All the code that a call can run.
struct reach {
    struct stepper *stepper;
    int register_number;
    uint64_t starts[FUNCTIONS_MAX];
    size_t count;
};

static bool instruction_changes(const struct instruction *instruction, int number)
{
    if (number >= VECTOR_REGISTER_FIRST)
        return instruction->changed_vectors >> (number - VECTOR_REGISTER_FIRST) & 1;
    return instruction->changed_registers >> number & 1;
}

static bool code_may_change(struct reach *reach, uint64_t address)
{
    uint64_t start, end;
    if (!stepper_function_range(reach->stepper, address, &start, &end) || end - start > FUNCTION_BYTES_MAX)
        return true;
    for (size_t i = 0; i < reach->count; i++)
        if (reach->starts[i] == start)
            return false;
    if (reach->count == FUNCTIONS_MAX)
        return true;
    reach->starts[reach->count++] = start;
    struct instruction at;
    for (address = start; address < end; address += at.size) {
        if (!code_instruction_at(stepper_space(reach->stepper), address, &at) ||
            at.operation == OPERATION_SYSTEM_CALL ||
            (at.operation != OPERATION_CALL && instruction_changes(&at, reach->register_number)))
            return true;
        bool transfers =
            at.operation == OPERATION_CALL || at.operation == OPERATION_JUMP || at.operation == OPERATION_BRANCH;
        uint64_t target = instruction_jump_target(&at);
        if (!transfers || (target >= start && target < end))
            continue;
        if (at.operands[0].type != OPERAND_CONSTANT || code_may_change(reach, at.operands[0].number))
            return true;
    }
    return false;
}

bool function_may_change(struct stepper *stepper, uint64_t entry, int number)
{
    return (number < REGISTER_PC && (REGISTERS_CHANGED_BY_CALLING >> number & 1)) ||
           code_may_change(&(struct reach){.stepper = stepper, .register_number = number}, entry);
}

bool kept_register_find(const struct machine *machine, int number, struct registers *inner)
{
    // What lies in another module is reached by way of the loader, which has registers of its own to use.
    uint64_t called = code_callee(machine->space, machine->registers.values[REGISTER_PC]).address;
    if (machine->position > FUNCTIONS_MAX || space_image_at(machine->space, called) != machine->image ||
        function_may_change(machine->stack->stepper, called, number))
        return false;
    struct stack_frame frame;
    for (size_t position = machine->position; position-- > 0 && stack_frame_at(machine->stack, position, &frame);) {
        if (frame.is_exact) {
            *inner = frame.registers;
            return true;
        }
    }
    return false;
}

#include "core/stack/frame_edges.h"

#include "core/stack/code.h"

enum { EDGE_INSTRUCTIONS_MAX = 24 };

// The parts that have run just before an address, the latest first.
static bool earlier_part(struct space *space, uint64_t *address, struct instruction *at)
{
    if (!code_instruction_at(space, *address - 1, at))
        return false;
    *address = at->address;
    return !instruction_ends_stretch(at);
}

static int64_t stack_pointer_change(const struct instruction *at)
{
    const struct operand *to = &at->operands[0], *from = &at->operands[1];
    bool adds = at->operation == OPERATION_ADDRESS && to->base == REGISTER_SP && from->base == REGISTER_SP &&
                from->index == REGISTER_NONE;
    return adds ? (int64_t)from->number : 0;
}

static bool is_in_frame(const struct operand *operand)
{
    return operand->type == OPERAND_MEMORY && (operand->base == REGISTER_SP || operand->base == REGISTER_FP);
}

bool epilogue_has_begun(struct space *space, uint64_t address)
{
    struct instruction at;
    for (int i = 0; EDGES_MAY_LACK_RULES && i < EDGE_INSTRUCTIONS_MAX && earlier_part(space, &address, &at); i++) {
        bool restores =
            at.operation == OPERATION_MOVE && is_in_frame(&at.operands[1]) && at.operands[0].base == REGISTER_FP;
        if (restores || stack_pointer_change(&at) > 0)
            return true;
    }
    return false;
}

uint64_t prologue_growth(struct space *space, uint64_t start, uint64_t address)
{
    struct instruction at;
    int64_t change = 0;
    for (int i = 0;
         EDGES_MAY_LACK_RULES && i < EDGE_INSTRUCTIONS_MAX && address > start && earlier_part(space, &address, &at);
         i++)
        change += stack_pointer_change(&at);
    return change < 0 ? (uint64_t)-change : 0;
}

static void part_follow(struct target *target, const struct instruction *at, struct registers *registers)
{
    const struct operand *to = &at->operands[0], *from = &at->operands[1];
    uint64_t value = 0;
    bool is_known = false;
    if (at->operation == OPERATION_NOTHING) // it may sign or strip the return address
        return;
    if (at->operation == OPERATION_MOVE && from->type == OPERAND_REGISTER) {
        is_known = register_is_known(registers, from->base);
        value = registers->values[from->base];
    } else if (is_in_frame(from) && operand_address(from, registers, &value)) {
        is_known = at->operation == OPERATION_ADDRESS || target_read(target, value, &value, WORD_SIZE);
    }
    is_known &= from->size == WORD_SIZE;
    registers->known &= ~at->changed_registers;
    if (is_known && to->type == OPERAND_REGISTER &&
        (at->operation == OPERATION_MOVE || at->operation == OPERATION_ADDRESS))
        register_set(registers, to->base, value);
    for (int i = 0; i < KEPT_VECTOR_COUNT; i++)
        if (at->changed_vectors >> (KEPT_VECTOR_FIRST + i) & 1)
            registers->known &= ~REGISTER_BIT(REGISTER_FIRST_KEPT_VECTOR + i);
}

bool epilogue_finish(struct stepper *stepper, const struct registers *frame, struct registers *caller)
{
    struct space *space = stepper_space(stepper);
    uint64_t address = frame->values[REGISTER_PC], start, end;
    struct instruction at;
    if (!stepper_function_range(stepper, address, &start, &end))
        return false;
    *caller = *frame;
    for (int i = 0; i < EDGE_INSTRUCTIONS_MAX && code_instruction_at(space, address, &at); i++) {
        if (!instruction_falls_through(&at) || at.operation == OPERATION_BRANCH) {
            bool is_found = register_is_known(caller, REGISTER_LINK) && register_is_known(caller, REGISTER_SP);
            caller->values[REGISTER_PC] = caller->values[REGISTER_LINK];
            registers_forget_scratch(caller);
            uint64_t target = instruction_jump_target(&at);
            return is_found && (at.operation == OPERATION_RETURN ||
                                (at.operation == OPERATION_JUMP && (target < start || target >= end)));
        }
        if (at.operation == OPERATION_CALL)
            return false;
        part_follow(space->target, &at, caller);
        address = at.address + at.size;
    }
    return false;
}

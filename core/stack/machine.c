#include "core/stack/machine.h"

#include "core/stack/code.h"
#include "core/stack/frame_edges.h"
#include "core/stack/kept_registers.h"

static bool caller_find(const struct machine *machine, struct machine *caller, uint64_t *called)
{
    struct stack_frame frame;
    if (!stack_frame_at(machine->stack, machine->position + 1, &frame) || frame.is_exact)
        return false;
    // A module that is not shown is not worth opening for this.
    const struct image *image = space_image_at(machine->space, stack_frame_address(&frame));
    if (!image || !image->module->dwarf || !stack_machine(machine->stack, &frame, caller))
        return false;
    *called = code_callee(machine->space, frame.registers.values[REGISTER_PC]).address;
    return true;
}

// Those that a variable must not be read from, although the frame has them.
static uint64_t misleading_registers(struct space *space, uint64_t address)
{
    // Variables that are placed from these two would be sought in the caller's frame.
    uint64_t misleading =
        epilogue_has_begun(space, address) ? REGISTER_BIT(REGISTER_FP) | REGISTER_BIT(REGISTER_SP) : 0;
    // Where gcc has made one instruction of two loads, the first one's variable is in its register too early.
    struct instruction part;
    if (!code_instruction_at(space, address, &part) || part.operands[OPERANDS_MAX - 1].type != OPERAND_MEMORY)
        return misleading;
    uint64_t base = REGISTER_BIT(part.operands[OPERANDS_MAX - 1].base), loaded = part.changed_registers;
    if (code_instruction_at(space, address + part.size, &part))
        loaded |= part.changed_registers;
    return misleading | (loaded & ~base);
}

bool stack_machine(struct stack *stack, const struct stack_frame *frame, struct machine *machine)
{
    struct space *space = stepper_space(stack->stepper);
    const struct image *image = space_image_at(space, stack_frame_address(frame));
    if (!image)
        return false;
    uint64_t address = stack_frame_address(frame) - image->bias;
    *machine = (struct machine){
        .space = space,
        .target = space->target,
        .image = image,
        .registers = frame->registers,
        .address = address,
        .frame_address = frame->frame_address,
        .function = module_function_place(image->module, address),
        .caller_find = caller_find,
        .kept_register_find = frame->is_exact ? NULL : kept_register_find,
        .is_at_call = !frame->is_exact,
        .stack = stack,
        .position = frame->position,
    };
    if (frame->is_exact && EDGES_MAY_LACK_RULES)
        machine->registers.known &= ~misleading_registers(space, stack_frame_address(frame));
    return machine->function;
}

#include "core/flow/name/fault_chain.h"

#include "core/flow/slice/lift.h"

static struct chain operand_chain(struct activation *activation, uint64_t value, bool is_pointer)
{
    const struct operand *operand = &activation_instruction(activation, activation->node)->operands[0];
    return chain_follow(activation, operand_lift(activation, activation->node, operand), value, operand->size,
                        is_pointer);
}

// clang divides by the low half of a long where it has seen that the high half is zero.
static struct chain divisor_chain(struct activation *activation)
{
    const struct operand *operand = &activation_instruction(activation, activation->node)->operands[0];
    if (operand->type != OPERAND_REGISTER || !register_is_known(&activation->registers, operand->base) ||
        activation->registers.values[operand->base])
        return operand_chain(activation, 0, false);
    struct term *whole = term_before(activation, activation->node, cell_of_register(operand->base));
    return chain_follow(activation, whole, 0, WORD_SIZE, false);
}

// A call of an address that cannot exist faults at the call. Any other faults where it leads.
static struct chain jump_chain(struct examination *examination)
{
    const struct seen_fault *fault = &examination->report->seen.fault;
    bool has_arrived = addresses_are_same(stack_frame_address(examination->stack.frames.items), fault->address);
    struct activation *activation = activation_at(examination, has_arrived);
    if (!activation_is_traceable(activation) || fault->is_return)
        return (struct chain){0};
    const struct instruction *at = activation_instruction(activation, activation->node);
    if ((at->operation != OPERATION_CALL && at->operation != OPERATION_JUMP) ||
        at->operands[0].type == OPERAND_CONSTANT)
        return (struct chain){0};
    // The function that was called may have jumped on.
    uint64_t target;
    if (!term_present_value(activation, operand_lift(activation, activation->node, at->operands), WORD_SIZE, &target) ||
        !addresses_are_same(target, fault->address))
        return (struct chain){0};
    return operand_chain(activation, target, true);
}

struct chain fault_chain(struct examination *examination)
{
    const struct seen_fault *fault = &examination->report->seen.fault;
    if (fault->access == ACCESS_JUMP)
        return jump_chain(examination);
    struct activation *activation = activation_at(examination, 0);
    if (!activation_is_traceable(activation))
        return (struct chain){0};
    if (examination->report->seen.instruction.division == DIVISION_BY_ZERO)
        return divisor_chain(activation);
    const struct instruction *at = activation_instruction(activation, activation->node);
    for (const struct operand *operand = at->operands; operand < at->operands + OPERANDS_MAX; operand++) {
        uint64_t address;
        if (operand_address(operand, &activation->registers, &address) &&
            operand_holds(operand, address, fault->address))
            return chain_follow(activation, operand_address_lift(activation, activation->node, operand), address,
                                WORD_SIZE, true);
    }
    return (struct chain){0};
}

const struct link *chain_link_in(const struct chain *chain, const struct activation *activation)
{
    FOR_EACH (link, &chain->links)
        if (link->activation == activation)
            return link;
    return NULL;
}

// Branches, traps and system instructions.
#include "core/arch/aarch64/decoding.h"

#include <signal.h>

enum { ALWAYS = 14, ZEROED_BLOCK_SIZE = 64, DEBUG_TRAP = 0xf000 };

static struct operand target_operand(const struct decoding *decoding, int high, int low)
{
    return constant_operand(decoding->address + signed_bits(decoding, high, low) * INSTRUCTION_ALIGNMENT, WORD_SIZE);
}

static void transfer_add(struct decoding *decoding, bool is_call, struct operand target)
{
    struct instruction *part = part_add(decoding, is_call ? OPERATION_CALL : OPERATION_JUMP, target, NO_OPERAND);
    if (is_call)
        part->changed_registers = (REGISTER_BIT(REGISTER_SP) - 1) & ~REGISTERS_CALLEE_SAVED;
}

static void indirect_decode(struct decoding *decoding)
{
    enum { JUMP, CALL, RETURN };
    unsigned sort = bits(decoding, 23, 21);
    if (sort == JUMP || sort == CALL)
        transfer_add(decoding, sort == CALL, value_operand(first_field(decoding), WORD_SIZE));
    else
        part_add(decoding, sort == RETURN ? OPERATION_RETURN : OPERATION_STOP, NO_OPERAND, NO_OPERAND)
            ->checks_return_address = sort == RETURN && bit(decoding, 11);
}

// cbz and cbnz; tbz and tbnz, of which only those on the sign make a comparison.
static void register_branch_decode(struct decoding *decoding)
{
    bool tests_bit = bit(decoding, 25), is_if_set = bit(decoding, 24);
    unsigned size = bit(decoding, 31) ? WORD_SIZE : WORD_SIZE / 2;
    struct instruction *part = part_add(decoding, OPERATION_BRANCH, target_operand(decoding, tests_bit ? 18 : 23, 5),
                                        value_operand(destination_field(decoding), size));
    if (part->operands[1].type != OPERAND_REGISTER)
        return;
    if (!tests_bit)
        part->condition = is_if_set ? CONDITION_UNEQUAL : CONDITION_EQUAL;
    else if (bits(decoding, 23, 19) == 31)
        part->condition = is_if_set ? CONDITION_LESS : CONDITION_GREATER_OR_EQUAL;
    else if (bits(decoding, 23, 19) == 0 && size < WORD_SIZE)
        part->condition = is_if_set ? CONDITION_ODD : CONDITION_EVEN;
}

static void exception_decode(struct decoding *decoding)
{
    unsigned number = bits(decoding, 20, 5);
    struct instruction *part = part_add(decoding, OPERATION_OTHER, NO_OPERAND, NO_OPERAND);
    if (matches(decoding, 0xffe0001f, 0xd4000001)) {
        part->operation = OPERATION_SYSTEM_CALL;
        part_change(part, REGISTER_RESULT);
    } else if (matches(decoding, 0xffe0001f, 0xd4200000)) { // brk, which compilers give other numbers for a trap
        part->operation = number == 0 || number == DEBUG_TRAP ? OPERATION_BREAKPOINT : OPERATION_TRAP;
        part->trap_signal = SIGTRAP;
    }
}

// Those of pointer authentication change a register, on a processor that has it.
static void hint_decode(struct decoding *decoding)
{
    enum {
        STRIP = 7,
        FIRST_ON_X17 = 8,
        FIRST_OTHER = 16,
        FIRST_SIGNING = 24,
        FIRST_CHECKING = 28,
        END = 32,
        FEATURES = 40
    };
    unsigned number = bits(decoding, 11, 5);
    struct instruction *part = part_add(decoding, OPERATION_NOTHING, NO_OPERAND, NO_OPERAND);
    if (number == STRIP || (number >= FIRST_SIGNING && number < END))
        part_change(part, REGISTER_LINK);
    else if (number >= FIRST_ON_X17 && number < FIRST_OTHER)
        part_change(part, 17);
    else if (number == FEATURES)
        part_change(part, 16);
    part->checks_return_address = number >= FIRST_CHECKING && number < END;
}

static void system_decode(struct decoding *decoding)
{
    int number = destination_field(decoding);
    struct operand thread_pointer = memory_operand(REGISTER_NONE, 0, WORD_SIZE);
    thread_pointer.is_thread_local = true;
    if (matches(decoding, 0xfffff01f, 0xd503201f))
        hint_decode(decoding);
    else if (matches(decoding, 0xfffff01f, 0xd503301f)) // barriers
        part_add(decoding, OPERATION_NOTHING, NO_OPERAND, NO_OPERAND);
    else if (matches(decoding, 0xffffffe0, 0xd53bd040)) // mrs from tpidr_el0
        assignment_add(decoding, OPERATION_ADDRESS, value_operand(number, WORD_SIZE), thread_pointer);
    else if (matches(decoding, 0xffffffe0, 0xd50b7420) && number != ZERO_REGISTER) // dc zva
        assignment_add(decoding, OPERATION_OTHER, memory_operand(number, 0, ZEROED_BLOCK_SIZE), NO_OPERAND);
    else
        assignment_add(decoding, OPERATION_OTHER, value_operand(bit(decoding, 21) ? number : ZERO_REGISTER, WORD_SIZE),
                       NO_OPERAND);
}

void control_decode(struct decoding *decoding)
{
    bool is_on_flags = matches(decoding, 0xff000000, 0x54000000);
    if (matches(decoding, 0x7c000000, 0x14000000))
        transfer_add(decoding, bit(decoding, 31), target_operand(decoding, 25, 0));
    else if (matches(decoding, 0x7c000000, 0x34000000))
        register_branch_decode(decoding);
    else if (is_on_flags && bits(decoding, 3, 0) >= ALWAYS)
        transfer_add(decoding, false, target_operand(decoding, 23, 5));
    else if (is_on_flags)
        part_add(decoding, OPERATION_BRANCH, target_operand(decoding, 23, 5), NO_OPERAND)->condition =
            condition_coded(bits(decoding, 3, 0));
    else if (matches(decoding, 0xfe000000, 0xd6000000))
        indirect_decode(decoding);
    else if (matches(decoding, 0xff000000, 0xd4000000))
        exception_decode(decoding);
    else if (matches(decoding, 0x7e000000, 0x74000000)) // cb, which compares and branches
        part_add(decoding, OPERATION_BRANCH, target_operand(decoding, 13, 5), NO_OPERAND);
    else
        system_decode(decoding);
}

// Integer arithmetic. Whatever adds, subtracts or scales becomes the address that it amounts to.
#include "core/arch/aarch64/decoding.h"

enum { BYTE_BITS = 8, PAGE_SHIFT = 12 };

static unsigned result_size(const struct decoding *decoding)
{
    return bit(decoding, 31) ? WORD_SIZE : HALF_WORD;
}

static struct operand result_of(const struct decoding *decoding, bool may_be_stack_pointer)
{
    return (may_be_stack_pointer ? register_operand : value_operand)(destination_field(decoding),
                                                                     result_size(decoding));
}

static void unknown_result_add(struct decoding *decoding, bool may_be_stack_pointer)
{
    assignment_add(decoding, OPERATION_OTHER, result_of(decoding, may_be_stack_pointer), NO_OPERAND);
}

static void constant_result_add(struct decoding *decoding, struct operand to, uint64_t number)
{
    assignment_add(decoding, OPERATION_MOVE, to, constant_operand(number_truncate(number, to.size), to.size));
}

static struct operand scaled_operand(int base, int index, uint64_t scale)
{
    struct operand sum = memory_operand(base, 0, WORD_SIZE);
    sum.index = index == ZERO_REGISTER ? REGISTER_NONE : index;
    sum.scale = scale;
    return sum;
}

// One that sets the flags does that first, while its operands are unchanged. `compared` is what it subtracts, if plain.
static void sum_add(struct decoding *decoding, struct operand sum, struct operand compared, bool may_be_stack_pointer)
{
    bool sets_flags = bit(decoding, 29);
    struct operand to = result_of(decoding, may_be_stack_pointer && !sets_flags);
    struct operand left =
        sum.base == REGISTER_NONE ? constant_operand(0, to.size) : register_operand(sum.base, to.size);
    if (sets_flags && compared.type != OPERAND_OTHER)
        part_add(decoding, OPERATION_COMPARE, left, compared);
    else if (sets_flags)
        part_add(decoding, OPERATION_OTHER, NO_OPERAND, NO_OPERAND);
    if (sets_flags && to.type != OPERAND_REGISTER)
        return;
    if (sum.index == REGISTER_NONE && !sum.number)
        assignment_add(decoding, OPERATION_MOVE, to, left);
    else
        assignment_add(decoding, OPERATION_ADDRESS, to, sum);
}

static void constant_sum_decode(struct decoding *decoding)
{
    bool subtracts = bit(decoding, 30);
    uint64_t number = (uint64_t)bits(decoding, 21, 10) << (bit(decoding, 22) ? PAGE_SHIFT : 0);
    uint64_t added = subtracts ? -number : number;
    unsigned size = result_size(decoding);
    struct operand compared = subtracts || number ? constant_operand(number_truncate(-added, size), size) : NO_OPERAND;
    sum_add(decoding, memory_operand(first_field(decoding), added, WORD_SIZE), compared, true);
}

// A run of ones, rotated within an element that repeats.
static uint64_t pattern_of(const struct decoding *decoding)
{
    unsigned marks = (unsigned)bit(decoding, 22) << 6 | (~bits(decoding, 15, 10) & 0x3f), width = 64;
    while (width > 2 && !(marks & width))
        width /= 2;
    unsigned ones = bits(decoding, 15, 10) % width + 1, rotation = bits(decoding, 21, 16) % width;
    uint64_t pattern = 0;
    for (unsigned position = 0; position < 64; position++)
        pattern |= (uint64_t)((position + rotation) % width < ones) << position;
    return number_truncate(pattern, result_size(decoding));
}

static void constant_logic_decode(struct decoding *decoding)
{
    enum { AND, OR, AND_SETTING_FLAGS = 3 };
    unsigned operation = bits(decoding, 30, 29);
    uint64_t pattern = pattern_of(decoding);
    unsigned kept = pattern == UINT8_MAX ? 1 : pattern == UINT16_MAX ? 2 : pattern == UINT32_MAX ? HALF_WORD : 0;
    if (operation == OR && first_field(decoding) == ZERO_REGISTER)
        constant_result_add(decoding, result_of(decoding, true), pattern);
    else if (operation == AND && kept)
        assignment_add(decoding, OPERATION_MOVE, result_of(decoding, true), value_operand(first_field(decoding), kept));
    else
        unknown_result_add(decoding, operation != AND_SETTING_FLAGS);
}

static void wide_move_decode(struct decoding *decoding)
{
    enum { INVERTED, KEEPING = 3 };
    unsigned shift = 16 * bits(decoding, 22, 21), sort = bits(decoding, 30, 29);
    uint64_t number = (uint64_t)bits(decoding, 20, 5) << shift;
    struct operand to = result_of(decoding, false);
    if (sort == KEEPING)
        assignment_add(decoding, OPERATION_INSERT, to, constant_operand(number, WORD_SIZE))->operands[2] =
            constant_operand((uint64_t)UINT16_MAX << shift, WORD_SIZE);
    else
        constant_result_add(decoding, to, sort == INVERTED ? ~number : number);
}

// Extensions and shifts to the left are special cases of moving a field of bits.
static void bit_field_decode(struct decoding *decoding)
{
    enum { SIGNED, KEEPING };
    unsigned sort = bits(decoding, 30, 29), width = BYTE_BITS * result_size(decoding);
    unsigned rotation = bits(decoding, 21, 16), taken = bits(decoding, 15, 10) + 1, shift = (width - rotation) % width;
    bool takes_whole_bytes = taken == 8 || taken == 16 || taken == 32,
         moves_left = taken <= rotation && rotation < width;
    struct operand to = result_of(decoding, false),
                   shifted = scaled_operand(REGISTER_NONE, first_field(decoding), 1ULL << shift);
    if (taken + shift < width) {
        shifted.narrow_size = (uint8_t)(taken / BYTE_BITS);
        shifted.is_signed = sort == SIGNED;
    }
    if (sort != KEEPING && !rotation && takes_whole_bytes)
        assignment_add(decoding, sort == SIGNED ? OPERATION_MOVE_SIGNED : OPERATION_MOVE, to,
                       value_operand(first_field(decoding), taken / BYTE_BITS));
    else if (sort != KEEPING && moves_left && (takes_whole_bytes || taken + shift == width))
        assignment_add(decoding, OPERATION_ADDRESS, to, shifted);
    else
        unknown_result_add(decoding, false);
}

// adr, and adrp, which gives a page.
static void relative_address_decode(struct decoding *decoding)
{
    uint64_t distance = signed_bits(decoding, 23, 5) << 2 | bits(decoding, 30, 29);
    uint64_t address =
        bit(decoding, 31) ? ((decoding->address >> PAGE_SHIFT) + distance) << PAGE_SHIFT : decoding->address + distance;
    assignment_add(decoding, OPERATION_ADDRESS, value_operand(destination_field(decoding), WORD_SIZE),
                   memory_operand(REGISTER_NONE, address, WORD_SIZE));
}

void arithmetic_with_constant_decode(struct decoding *decoding)
{
    enum { SUM = 2, TAGGED_SUM, LOGIC, WIDE_MOVE, BIT_FIELD };
    unsigned group = bits(decoding, 25, 23);
    if (group < SUM)
        relative_address_decode(decoding);
    else if (group == SUM)
        constant_sum_decode(decoding);
    else if (group == LOGIC)
        constant_logic_decode(decoding);
    else if (group == WIDE_MOVE)
        wide_move_decode(decoding);
    else if (group == BIT_FIELD)
        bit_field_decode(decoding);
    else
        unknown_result_add(decoding, group == TAGGED_SUM);
}

static void register_logic_decode(struct decoding *decoding)
{
    unsigned size = result_size(decoding);
    struct operand second = value_operand(second_field(decoding), size);
    if (matches(decoding, 0x7fe0ffe0, 0x2a0003e0)) // mov
        assignment_add(decoding, OPERATION_MOVE, result_of(decoding, false), second);
    else if (matches(decoding, 0x7fe0fc1f, 0x6a00001f)) // tst
        part_add(decoding, OPERATION_TEST, value_operand(first_field(decoding), size), second);
    else
        unknown_result_add(decoding, false);
}

static void register_sum_decode(struct decoding *decoding)
{
    bool subtracts = bit(decoding, 30), is_extended = bit(decoding, 21);
    unsigned size = result_size(decoding), shift = is_extended ? bits(decoding, 12, 10) : bits(decoding, 15, 10);
    if (!is_extended && bits(decoding, 23, 22)) { // a shift to the right
        unknown_result_add(decoding, false);
        return;
    }
    int base = !is_extended && first_field(decoding) == ZERO_REGISTER ? REGISTER_NONE : first_field(decoding);
    struct operand sum = scaled_operand(base, second_field(decoding), (subtracts ? UINT64_MAX : 1) << shift);
    if (is_extended && 1U << bits(decoding, 14, 13) < size) {
        sum.narrow_size = (uint8_t)(1U << bits(decoding, 14, 13));
        sum.is_signed = bit(decoding, 15);
    }
    bool is_plain = subtracts && !shift && !sum.narrow_size;
    sum_add(decoding, sum, is_plain ? value_operand(second_field(decoding), size) : NO_OPERAND, is_extended);
}

// The other choice may be inverted, or have 1 added. That is known only of 0, which is how a flag becomes a number.
static void select_decode(struct decoding *decoding)
{
    unsigned size = result_size(decoding);
    bool inverts = bit(decoding, 30), adds_one = bit(decoding, 10);
    struct operand other = value_operand(second_field(decoding), size);
    if (other.type == OPERAND_CONSTANT)
        other.number = number_truncate((inverts ? UINT64_MAX : 0) + adds_one, size);
    else if (inverts || adds_one)
        other = NO_OPERAND;
    struct instruction *part = assignment_add(decoding, OPERATION_SELECT, result_of(decoding, false),
                                              value_operand(first_field(decoding), size));
    part->operands[2] = other;
    part->condition = condition_coded(bits(decoding, 15, 12));
}

// madd, and smaddl and umaddl, whose factors are half words.
static void product_decode(struct decoding *decoding)
{
    enum { PLAIN, SIGNED_HALVES, UNSIGNED_HALVES = 5 };
    unsigned sort = bits(decoding, 23, 21), size = result_size(decoding);
    if (bit(decoding, 15) || (sort != PLAIN && sort != SIGNED_HALVES && sort != UNSIGNED_HALVES)) {
        unknown_result_add(decoding, false);
        return;
    }
    struct instruction *part = assignment_add(decoding, OPERATION_MULTIPLY, result_of(decoding, false),
                                              value_operand(first_field(decoding), size));
    part->operands[2] = value_operand(second_field(decoding), size);
    part->operands[3] = value_operand((int)bits(decoding, 14, 10), size);
    for (int i = 1; i <= 2 && sort != PLAIN; i++) {
        part->operands[i].narrow_size = HALF_WORD;
        part->operands[i].is_signed = sort == SIGNED_HALVES;
    }
}

void arithmetic_with_registers_decode(struct decoding *decoding)
{
    if (matches(decoding, 0x1f000000, 0x0a000000))
        register_logic_decode(decoding);
    else if (matches(decoding, 0x1f000000, 0x0b000000))
        register_sum_decode(decoding);
    else if (matches(decoding, 0x1fe00000, 0x1a800000))
        select_decode(decoding);
    else if (matches(decoding, 0x1f000000, 0x1b000000))
        product_decode(decoding);
    else if (matches(decoding, 0x1fe00000, 0x1a400000)) // a comparison on a condition
        part_add(decoding, OPERATION_OTHER, NO_OPERAND, NO_OPERAND);
    else
        unknown_result_add(decoding, matches(decoding, 0xffe0fc00, 0x9ac01000)); // irg tags the stack pointer
}

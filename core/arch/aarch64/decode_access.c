// Loads and stores. A base register changes in the last part, so each address is by the registers from before.
#include "core/arch/aarch64/decoding.h"

enum { SCALABLE_VECTOR_MAX = 256, TAG_GRANULE = 16 };
// The modes in which an access also moves its base register.
enum { MOVES_AFTER = 1, MOVES_BEFORE = 3 };

struct access {
    bool loads, is_vector;
    unsigned extended_size; // of the register that a load extends its sign to, or 0
};

static struct instruction *access_add(struct decoding *decoding, struct access access, int number,
                                      struct operand memory)
{
    enum operation operation = access.is_vector       ? OPERATION_OTHER
                               : access.extended_size ? OPERATION_MOVE_SIGNED
                                                      : OPERATION_MOVE;
    if (!access.loads)
        return assignment_add(decoding, operation, memory,
                              access.is_vector ? NO_OPERAND : value_operand(number, memory.size));
    if (access.is_vector) {
        struct instruction *part = part_add(decoding, operation, NO_OPERAND, memory);
        part->changed_vectors = 1U << number;
        return part;
    }
    unsigned size = access.extended_size ? access.extended_size : memory.size == WORD_SIZE ? WORD_SIZE : HALF_WORD;
    return assignment_add(decoding, operation, value_operand(number, size), memory);
}

// For one that does more than move.
static struct instruction *other_access_add(struct decoding *decoding, bool writes, struct operand memory)
{
    return writes ? assignment_add(decoding, OPERATION_OTHER, memory, NO_OPERAND)
                  : part_add(decoding, OPERATION_OTHER, NO_OPERAND, memory);
}

// No register holds it, nor is it a fixed one.
static struct operand unknown_memory(void)
{
    return memory_operand(REGISTER_PC, 0, 0);
}

static void base_move_add(struct decoding *decoding, uint64_t distance)
{
    assignment_add(decoding, OPERATION_ADDRESS, register_operand(first_field(decoding), WORD_SIZE),
                   memory_operand(first_field(decoding), distance, WORD_SIZE));
}

static void pair_decode(struct decoding *decoding)
{
    unsigned sort = bits(decoding, 31, 30), mode = bits(decoding, 24, 23);
    struct access access = {bit(decoding, 22), bit(decoding, 26), 0};
    unsigned size = HALF_WORD << (access.is_vector ? sort : sort / 2), scale = size;
    if (sort == 1 && !access.is_vector && access.loads) {
        access.extended_size = WORD_SIZE;
    } else if (sort == 1 && !access.is_vector) { // stgp
        size = WORD_SIZE;
        scale = TAG_GRANULE;
    }
    uint64_t distance = signed_bits(decoding, 21, 15) * scale, offset = mode == MOVES_AFTER ? 0 : distance;
    int base = first_field(decoding), numbers[] = {destination_field(decoding), (int)bits(decoding, 14, 10)};
    struct operand halves[] = {memory_operand(base, offset, size), memory_operand(base, offset + size, size)};
    bool overwrites_base = access.loads && !access.is_vector && numbers[0] == base;
    struct instruction *first = access_add(decoding, access, numbers[overwrites_base], halves[overwrites_base]);
    struct instruction *second = access_add(decoding, access, numbers[!overwrites_base], halves[!overwrites_base]);
    first->operands[OPERANDS_MAX - 1] = second->operands[access.loads];
    if (mode == MOVES_AFTER || mode == MOVES_BEFORE)
        base_move_add(decoding, distance);
}

// ldadd and its kin, swp, and ldapr, which only loads.
static void atomic_decode(struct decoding *decoding)
{
    struct operand memory = memory_operand(first_field(decoding), 0, 1U << bits(decoding, 31, 30));
    bool only_loads = bits(decoding, 15, 12) == 0xc;
    struct instruction *part =
        only_loads ? access_add(decoding, (struct access){.loads = true}, destination_field(decoding), memory)
                   : other_access_add(decoding, true, memory);
    part_change(part, destination_field(decoding));
    part->needs_alignment = true;
    part->is_atomic_update = !bit(decoding, 15);
}

// ldraa and ldrab, whose base is signed.
static void signed_base_decode(struct decoding *decoding)
{
    struct instruction *part = other_access_add(decoding, false, unknown_memory());
    part_change(part, destination_field(decoding));
    part->changed_registers |= bit(decoding, 11) ? REGISTER_BIT(first_field(decoding)) : 0;
}

static struct operand indexed_memory(const struct decoding *decoding, unsigned size)
{
    struct operand memory = memory_operand(first_field(decoding), 0, size);
    memory.index = second_field(decoding) == ZERO_REGISTER ? REGISTER_NONE : second_field(decoding);
    memory.scale = bit(decoding, 12) ? size : 1;
    memory.narrow_size = bit(decoding, 13) ? 0 : HALF_WORD;
    memory.is_signed = bit(decoding, 15);
    return memory;
}

static void single_decode(struct decoding *decoding, bool has_scaled_offset)
{
    unsigned sort = bits(decoding, 23, 22), size = 1U << bits(decoding, 31, 30), mode = bits(decoding, 11, 10);
    struct access access = {sort != 0, bit(decoding, 26), 0};
    if (access.is_vector) {
        access.loads = sort & 1;
        size = sort & 2 ? VECTOR_REGISTER_SIZE : size;
    } else if (sort >= 2 && size == WORD_SIZE) { // prfm
        part_add(decoding, OPERATION_NOTHING, NO_OPERAND, NO_OPERAND);
        return;
    } else if (sort >= 2) {
        access.extended_size = sort == 2 ? WORD_SIZE : HALF_WORD;
    }
    int number = destination_field(decoding), base = first_field(decoding);
    uint64_t distance = signed_bits(decoding, 20, 12);
    if (has_scaled_offset) {
        access_add(decoding, access, number, memory_operand(base, (uint64_t)bits(decoding, 21, 10) * size, size));
    } else if (bit(decoding, 21)) {
        access_add(decoding, access, number, indexed_memory(decoding, size));
    } else {
        access_add(decoding, access, number, memory_operand(base, mode == MOVES_AFTER ? 0 : distance, size));
        if (mode == MOVES_AFTER || mode == MOVES_BEFORE)
            base_move_add(decoding, distance);
    }
}

static void literal_decode(struct decoding *decoding)
{
    unsigned sort = bits(decoding, 31, 30);
    struct access access = {true, bit(decoding, 26), sort == 2 && !bit(decoding, 26) ? WORD_SIZE : 0};
    uint64_t address = decoding->address + signed_bits(decoding, 23, 5) * INSTRUCTION_ALIGNMENT;
    if (sort == 3) // prfm
        part_add(decoding, OPERATION_NOTHING, NO_OPERAND, NO_OPERAND);
    else
        access_add(decoding, access, destination_field(decoding),
                   memory_operand(REGISTER_NONE, address, access.extended_size ? HALF_WORD : HALF_WORD << sort));
}

// Ordered and exclusive accesses, and compare-and-swap.
static void ordered_decode(struct decoding *decoding)
{
    bool is_ordered = bit(decoding, 23), loads = bit(decoding, 22), is_double = bit(decoding, 21);
    bool swaps = is_double && (is_ordered || !bit(decoding, 31)), is_pair = is_double && !is_ordered;
    unsigned size = is_pair ? (unsigned)WORD_SIZE << bit(decoding, 30) : 1U << bits(decoding, 31, 30);
    struct operand memory = memory_operand(first_field(decoding), 0, size);
    struct instruction *part =
        is_double || (!is_ordered && !loads)
            ? other_access_add(decoding, swaps || !loads, memory)
            : access_add(decoding, (struct access){.loads = loads}, destination_field(decoding), memory);
    part->needs_alignment = true;
    part->is_atomic_update = swaps;
    part->is_synchronising = true;
    part->is_exclusive = !is_ordered && !swaps;
    if (swaps || (part->is_exclusive && !loads))
        part_change(part, second_field(decoding));
    if (swaps && is_pair) {
        part_change(part, second_field(decoding) | 1);
    } else if (is_pair && loads) {
        part_change(part, destination_field(decoding));
        part_change(part, (int)bits(decoding, 14, 10));
    }
}

// ld1 to ld4 and st1 to st4: up to four whole vectors, or one element of each.
static void structure_decode(struct decoding *decoding)
{
    static const uint8_t whole_counts[16] = {[0] = 4, [2] = 4, [4] = 3, [6] = 3, [7] = 1, [8] = 2, [10] = 2};
    unsigned count = whole_counts[bits(decoding, 15, 12)], each = WORD_SIZE << bit(decoding, 30);
    if (bit(decoding, 24)) {
        unsigned scale = bits(decoding, 15, 14);
        count = 1 + 2U * bit(decoding, 13) + bit(decoding, 21);
        each = 1U << (scale == 3 ? bits(decoding, 11, 10) : scale + (scale == 2 && bit(decoding, 10)));
    }
    bool loads = bit(decoding, 22);
    struct instruction *part =
        other_access_add(decoding, !loads, memory_operand(first_field(decoding), 0, count * each));
    for (unsigned i = 0; loads && i < count; i++)
        part->changed_vectors |= 1U << ((unsigned)destination_field(decoding) + i) % VECTOR_REGISTER_COUNT;
    if (bit(decoding, 23) && second_field(decoding) == ZERO_REGISTER)
        base_move_add(decoding, (uint64_t)count * each);
    else if (bit(decoding, 23))
        part->changed_registers = REGISTER_BIT(first_field(decoding));
}

// Memory tags, the instructions that copy or fill a block, and what is still to come.
static void unknown_access_decode(struct decoding *decoding)
{
    struct instruction *part = other_access_add(decoding, true, unknown_memory());
    part->changed_registers = REGISTER_BIT(first_field(decoding));
    part->changed_vectors = 1U << destination_field(decoding);
    part_change(part, destination_field(decoding));
    part_change(part, second_field(decoding));
    part->repeats = matches(decoding, 0x3b200c00, 0x19000400);
}

void access_decode(struct decoding *decoding)
{
    if (matches(decoding, 0x38000000, 0x28000000))
        pair_decode(decoding);
    else if (matches(decoding, 0x3b000000, 0x39000000))
        single_decode(decoding, true);
    else if (matches(decoding, 0x3f200c00, 0x38200000))
        atomic_decode(decoding);
    else if (matches(decoding, 0x3f200400, 0x38200400))
        signed_base_decode(decoding);
    else if (matches(decoding, 0x3b000000, 0x38000000) || matches(decoding, 0x3f200c00, 0x19000000))
        single_decode(decoding, false);
    else if (matches(decoding, 0x3b000000, 0x18000000))
        literal_decode(decoding);
    else if (matches(decoding, 0x3f000000, 0x08000000))
        ordered_decode(decoding);
    else if (matches(decoding, 0xbe000000, 0x0c000000))
        structure_decode(decoding);
    else
        unknown_access_decode(decoding);
}

// The length of SVE's vectors is the machine's, so the operand is all that the longest could reach.
void scalable_access_decode(struct decoding *decoding)
{
    enum { CONTIGUOUS_LOAD = 5, STORE = 7, BY_INDEX = 2 };
    bool stores = bits(decoding, 31, 29) == STORE, is_contiguous = stores || bits(decoding, 31, 29) == CONTIGUOUS_LOAD;
    unsigned form = bits(decoding, 15, 13);
    int64_t vectors_away = (int64_t)signed_bits(decoding, 19, 16);
    struct operand memory = unknown_memory();
    if (is_contiguous && form == (stores ? STORE : CONTIGUOUS_LOAD) && !bit(decoding, 20)) {
        memory = vectors_away < 0
                     ? memory_operand(first_field(decoding), (uint64_t)vectors_away * SCALABLE_VECTOR_MAX,
                                      (unsigned)-vectors_away * SCALABLE_VECTOR_MAX)
                     : memory_operand(first_field(decoding), 0, (unsigned)(vectors_away + 1) * SCALABLE_VECTOR_MAX);
    } else if (is_contiguous && form == BY_INDEX && bits(decoding, 24, 23) == bits(decoding, 22, 21)) {
        memory = memory_operand(first_field(decoding), 0, SCALABLE_VECTOR_MAX);
        memory.index = second_field(decoding);
        memory.scale = 1U << bits(decoding, 24, 23);
    }
    other_access_add(decoding, stores, memory)->changed_vectors = stores ? 0 : UINT32_MAX;
}

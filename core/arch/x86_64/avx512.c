// The instructions of AVX-512 that Capstone 4 lacks, and that glibc's string functions are made of. None of them writes
// memory, so it is enough to know their length, what they read there, and the register that they set.
#include "core/arch/x86_64/x86_64.h"

#include <string.h>

enum { VEX_SHORT = 0xc5, VEX = 0xc4, EVEX = 0x62, MAP_WITH_CONSTANT = 3, SIZE_MAX_READ = 16 };
enum result { SETS_MASK, SETS_VECTOR, SETS_REGISTER };

// clang-format off
static const struct form {
    bool is_evex;
    uint8_t map, first_opcode, last_opcode;
    const char *mnemonic;
    enum result result;
    unsigned element_size; // if it reads only one element
} forms[] = {
    {false, 1, 0x41, 0x4b, "klogic",       SETS_MASK,     0},
    {false, 1, 0x92, 0x92, "kmov",         SETS_MASK,     0},
    {false, 1, 0x93, 0x93, "kmov",         SETS_REGISTER, 0},
    {false, 1, 0x98, 0x99, "ktest",        SETS_MASK,     0},
    {false, 3, 0x30, 0x33, "kshift",       SETS_MASK,     0},
    {true,  1, 0x64, 0x66, "vpcmpgt",      SETS_MASK,     0},
    {true,  1, 0x74, 0x76, "vpcmpeq",      SETS_MASK,     0},
    {true,  2, 0x26, 0x27, "vptest",       SETS_MASK,     0},
    {true,  2, 0x78, 0x78, "vpbroadcastb", SETS_VECTOR,   1},
    {true,  3, 0x1e, 0x1f, "vpcmp",        SETS_MASK,     0},
    {true,  3, 0x25, 0x25, "vpternlog",    SETS_VECTOR,   0},
    {true,  3, 0x3e, 0x3f, "vpcmp",        SETS_MASK,     0},
};
// clang-format on

struct prefix {
    unsigned size, map;
    unsigned register_high, index_high, base_high; // what it adds to those numbers
    unsigned read_size;
};

// The prefixes hold their register bits inverted.
static struct prefix prefix_read(const uint8_t *code)
{
    unsigned bits = (uint8_t)~code[1];
    if (code[0] == VEX_SHORT)
        return (struct prefix){2, 1, .register_high = bits >> 4 & 8};
    struct prefix prefix = {3, code[1] & 0x1f, bits >> 4 & 8, bits >> 3 & 8, bits >> 2 & 8, 0};
    if (code[0] == VEX)
        return prefix;
    bool is_broadcast = code[3] & 0x10, is_wide = code[2] & 0x80;
    prefix.size = 4;
    prefix.map = code[1] & 0x0f;
    prefix.register_high += bits & 0x10;
    prefix.read_size = is_broadcast ? 4U << is_wide : 16U << (code[3] >> 5 & 3);
    return prefix;
}

static const struct form *form_find(const uint8_t *code, const struct prefix *prefix)
{
    uint8_t opcode = code[prefix->size];
    for (const struct form *form = forms; form < forms + COUNT_OF(forms); form++)
        if (form->is_evex == (code[0] == EVEX) && form->map == prefix->map && opcode >= form->first_opcode &&
            opcode <= form->last_opcode)
            return form;
    return NULL;
}

// From the encoding's order to DWARF's.
static int register_named(unsigned encoded)
{
    static const int first_eight[] = {0, 2, 1, 3, 7, 6, 4, 5};
    return encoded < COUNT_OF(first_eight) ? first_eight[encoded] : (int)encoded;
}

// Returns the length of the operand's encoding, which starts at its ModRM byte.
static unsigned memory_decode(const uint8_t *code, const struct prefix *prefix, struct operand *memory,
                              bool *is_relative)
{
    enum { WITH_INDEX_BYTE = 4, NO_INDEX = 4, NO_BASE = 5 };
    unsigned mode = code[0] >> 6, base = code[0] & 7, size = 1;
    *is_relative = !mode && base == NO_BASE;
    if (base == WITH_INDEX_BYTE) {
        unsigned index = (code[1] >> 3 & 7) + prefix->index_high;
        memory->index = index == NO_INDEX ? REGISTER_NONE : register_named(index);
        memory->scale = index == NO_INDEX ? 0 : 1U << (code[1] >> 6);
        base = code[size++] & 7;
    }
    bool has_base = mode || base != NO_BASE;
    if (has_base)
        memory->base = register_named(base + prefix->base_high);
    if (mode == 1) { // it counts in units of what is read
        memory->number = (uint64_t)(int8_t)code[size] * memory->size;
        return size + 1;
    }
    int32_t displacement;
    if (!mode && has_base)
        return size;
    memcpy(&displacement, code + size, sizeof displacement);
    memory->number = (uint64_t)displacement;
    return size + sizeof displacement;
}

bool x86_64_avx512_decode(const uint8_t *bytes, size_t size, uint64_t address, struct instruction *instruction)
{
    uint8_t code[SIZE_MAX_READ] = {0};
    memcpy(code, bytes, size < sizeof code ? size : sizeof code);
    struct prefix prefix = prefix_read(code);
    const struct form *form =
        code[0] == EVEX || code[0] == VEX || code[0] == VEX_SHORT ? form_find(code, &prefix) : NULL;
    const uint8_t *operands = code + prefix.size + 1;
    bool reads_memory = *operands >> 6 != 3, is_relative = false;
    if (!form || (reads_memory && !form->is_evex))
        return false;

    *instruction = (struct instruction){.address = address, .mnemonic = form->mnemonic};
    struct operand *result = &instruction->operands[0], *source = &instruction->operands[1];
    *result = *source = (struct operand){.base = REGISTER_NONE, .index = REGISTER_NONE};
    if (reads_memory) {
        source->type = OPERAND_MEMORY;
        source->size = form->element_size ? form->element_size : prefix.read_size;
    }
    unsigned operands_size = reads_memory ? memory_decode(operands, &prefix, source, &is_relative) : 1;
    instruction->size = prefix.size + 1 + operands_size + (prefix.map == MAP_WITH_CONSTANT);
    if (is_relative)
        source->number += address + instruction->size;

    unsigned set = (*operands >> 3 & 7) + prefix.register_high;
    if (form->result == SETS_VECTOR)
        instruction->changed_vectors = 1U << set;
    if (form->result == SETS_REGISTER) {
        *result = (struct operand){OPERAND_REGISTER, register_named(set), REGISTER_NONE, WORD_SIZE, .is_written = true};
        instruction->changed_registers = 1U << result->base;
    }
    return instruction->size <= size;
}

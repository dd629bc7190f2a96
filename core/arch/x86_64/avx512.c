// AVX-512, of which Capstone 4 lacks much, and misplaces the memory of some. The analyses follow no vector, so it is
// enough to know an instruction's length, its memory, and the general register that it sets.
#include "core/arch/x86_64/x86_64.h"

#include <string.h>

enum { VEX_SHORT = 0xc5, VEX = 0xc4, EVEX = 0x62, THREAD_SEGMENT = 0x64, BYTES_MAX = 16 };
enum { MAP_WITH_CONSTANT = 3, FIRST_HALF_FLOAT_MAP = 5, LAST_MAP = 6 };
// The prefix that an instruction stands for, as bits.
enum { P_NONE = 1, P_66 = 2, P_F3 = 4, P_F2 = 8, P_ANY = 15 };
// How much memory it takes: a number of bytes, or one of these.
enum { FULL = -1, HALF = -2, QUARTER = -4, EIGHTH = -8, DUPLICATED = -16 };
enum { STORES = 1, ALIGNED = 2, HAS_CONSTANT = 4, SETS_REG = 8, SETS_RM = 16, HAS_VECTOR_INDEX = 32, IS_OF_APX = 64 };

// clang-format off
// Any other reads a full vector.
static const struct form {
    uint8_t map, prefixes;
    int narrow, wide; // by the W bit
    unsigned traits;
    const char *opcodes;
} evex_forms[] = {
    {1, P_ANY,           0,          0,          IS_OF_APX,                 "\x90\x91\x92\x93"},
    {2, P_ANY,           0,          0,          IS_OF_APX,                 "\x49\x4b\xe0\xe1\xe2\xe3\xe4\xe5\xe6\xe7\xe8\xe9\xea"
                                                                            "\xeb\xec\xed\xee\xef\xf2\xf3\xf5\xf6\xf7"},
    {3, P_ANY,           0,          0,          IS_OF_APX,                 "\xf0"},

    {1, P_NONE | P_66,   FULL,       FULL,       STORES,                    "\x11"},
    {1, P_F3 | P_F2,     4,          8,          STORES,                    "\x11"},
    {1, P_F3 | P_F2,     4,          8,          0,                         "\x10\x2a\x51\x58\x59\x5a\x5c\x5d\x5e\x5f\x7b"},
    {1, P_NONE | P_66,   8,          8,          0,                         "\x12\x16"},
    {1, P_F2,            DUPLICATED, DUPLICATED, 0,                         "\x12"},
    {1, P_NONE | P_66,   8,          8,          STORES,                    "\x13\x17"},
    {1, P_ANY,           4,          8,          STORES,                    "\xd6"},
    {1, P_NONE | P_66,   FULL,       FULL,       ALIGNED,                   "\x28"},
    {1, P_NONE | P_66,   FULL,       FULL,       STORES | ALIGNED,          "\x29\x2b\x7f\xe7"},
    {1, P_F3,            4,          4,          SETS_REG,                  "\x2c\x2d\x78\x79"},
    {1, P_F2,            8,          8,          SETS_REG,                  "\x2c\x2d\x78\x79"},
    {1, P_NONE | P_F3,   4,          4,          0,                         "\x2e\x2f"},
    {1, P_66 | P_F2,     8,          8,          0,                         "\x2e\x2f"},
    {1, P_NONE,          HALF,       HALF,       0,                         "\x5a"},
    {1, P_66,            4,          8,          0,                         "\x6e"},
    {1, P_66,            FULL,       FULL,       ALIGNED,                   "\x6f"},
    {1, P_F3 | P_F2,     4,          8,          HAS_CONSTANT,              "\xc2"},
    {1, P_ANY,           FULL,       FULL,       HAS_CONSTANT,              "\x70\x71\x72\x73\xc2\xc6"},
    {1, P_66,            HALF,       FULL,       0,                         "\x78\x79\x7a\x7b"},
    {1, P_F3,            HALF,       FULL,       0,                         "\x7a\xe6"},
    {1, P_66,            4,          8,          STORES | SETS_RM,          "\x7e"},
    {1, P_F3,            4,          8,          0,                         "\x7e"},
    {1, P_F3 | P_F2,     FULL,       FULL,       STORES,                    "\x7f"},
    {1, P_66,            2,          2,          HAS_CONSTANT,              "\xc4"},
    {1, P_66,            2,          2,          HAS_CONSTANT | SETS_REG,   "\xc5"},
    {1, P_66,            16,         16,         0,                         "\xd1\xd2\xd3\xe1\xe2\xf1\xf2\xf3"},

    {2, P_F3,            HALF,       HALF,       STORES,                    "\x10\x13\x15\x20\x23\x25\x30\x33\x35"},
    {2, P_F3,            QUARTER,    QUARTER,    STORES,                    "\x11\x14\x21\x24\x31\x34"},
    {2, P_F3,            EIGHTH,     EIGHTH,     STORES,                    "\x12\x22\x32"},
    {2, P_66,            HALF,       HALF,       0,                         "\x13\x20\x23\x25\x30\x33\x35"},
    {2, P_66,            QUARTER,    QUARTER,    0,                         "\x21\x24\x31\x34"},
    {2, P_66,            EIGHTH,     EIGHTH,     0,                         "\x22\x32"},
    {2, P_66,            4,          4,          0,                         "\x18\x58"},
    {2, P_66,            8,          8,          0,                         "\x19\x59"},
    {2, P_66,            16,         16,         0,                         "\x1a\x5a"},
    {2, P_66,            32,         32,         0,                         "\x1b\x5b"},
    {2, P_66,            FULL,       FULL,       ALIGNED,                   "\x2a"},
    {2, P_66,            4,          8,          0,                         "\x2d\x43\x4d\x4f\x88\x89\x99\x9b\x9d\x9f\xa9\xab\xad"
                                                                            "\xaf\xb9\xbb\xbd\xbf\xcb\xcd"},
    {2, P_F2,            16,         16,         0,                         "\x52\x53\x9a\x9b\xaa\xab"},
    {2, P_66,            1,          2,          0,                         "\x62\x78"},
    {2, P_66,            1,          2,          STORES,                    "\x63"},
    {2, P_66,            2,          2,          0,                         "\x79"},
    {2, P_66,            4,          8,          STORES,                    "\x8a\x8b"},
    {2, P_66,            4,          8,          HAS_VECTOR_INDEX,          "\x90\x91\x92\x93\xc6\xc7"},
    {2, P_66,            4,          8,          HAS_VECTOR_INDEX | STORES, "\xa0\xa1\xa2\xa3"},

    {3, P_NONE | P_F3,   2,          2,          0,                         "\x0a\x27\x53\x57\x67"},
    {3, P_F3,            2,          2,          0,                         "\xc2"},
    {3, P_66,            4,          8,          0,                         "\x0a\x0b\x21\x22\x27\x51\x53\x55\x57\x67"},
    {3, P_66,            1,          1,          STORES | SETS_RM,          "\x14"},
    {3, P_66,            2,          2,          STORES | SETS_RM,          "\x15"},
    {3, P_66,            4,          8,          STORES | SETS_RM,          "\x16"},
    {3, P_66,            4,          4,          STORES | SETS_RM,          "\x17"},
    {3, P_66,            16,         16,         0,                         "\x18\x38"},
    {3, P_66,            16,         16,         STORES,                    "\x19\x39"},
    {3, P_66,            32,         32,         0,                         "\x1a\x3a"},
    {3, P_66,            32,         32,         STORES,                    "\x1b\x3b"},
    {3, P_66,            HALF,       HALF,       STORES,                    "\x1d"},
    {3, P_66,            1,          1,          0,                         "\x20"},

    {5, P_F3,            2,          2,          0,                         "\x10\x51\x58\x59\x5a\x5c\x5d\x5e\x5f"},
    {5, P_F3,            2,          2,          STORES,                    "\x11"},
    {5, P_NONE,          4,          4,          0,                         "\x1d"},
    {5, P_F3,            4,          8,          0,                         "\x2a\x7b"},
    {5, P_F3,            2,          2,          SETS_REG,                  "\x2c\x2d\x78\x79"},
    {5, P_ANY,           2,          2,          0,                         "\x2e\x2f"},
    {5, P_NONE | P_66 | P_F3, 2,     2,          0,                         "\x6e"},
    {5, P_F3,            2,          2,          STORES,                    "\x7e"},
    {5, P_F2,            HALF,       HALF,       0,                         "\x1e"},
    {5, P_66,            HALF,       FULL,       0,                         "\x6c\x6d"},
    {5, P_F3,            4,          4,          SETS_REG,                  "\x6c\x6d"},
    {5, P_F2,            8,          8,          SETS_REG,                  "\x6c\x6d"},
    {5, P_NONE,          QUARTER,    QUARTER,    0,                         "\x5a"},
    {5, P_F2,            8,          8,          0,                         "\x5a"},
    {5, P_66 | P_F3,     HALF,       HALF,       0,                         "\x5b"},
    {5, P_NONE,          HALF,       HALF,       0,                         "\x78\x79"},
    {5, P_66,            QUARTER,    QUARTER,    0,                         "\x78\x79\x7a\x7b"},
    {5, P_66,            2,          2,          STORES | SETS_RM,          "\x7e"},

    {6, P_NONE,          2,          2,          0,                         "\x13"},
    {6, P_66,            HALF,       HALF,       0,                         "\x13"},
    {6, P_66,            2,          2,          0,                         "\x2d\x43\x4d\x4f\x99\x9b\x9d\x9f\xa9\xab\xad\xaf\xb9"
                                                                            "\xbb\xbd\xbf"},
    {6, P_F3 | P_F2,     4,          4,          0,                         "\x57\xd7"},
    {0},
},
// The mask registers' instructions, and the shorter forms of some that came with AVX-512. There are no others.
vex_forms[] = {
    {1, P_ANY,           0,          0,          0,                         "\x41\x42\x44\x45\x46\x47\x4a\x4b\x92\x98\x99"},
    {1, P_NONE,          2,          8,          0,                         "\x90"},
    {1, P_66,            1,          4,          0,                         "\x90"},
    {1, P_NONE,          2,          8,          STORES,                    "\x91"},
    {1, P_66,            1,          4,          STORES,                    "\x91"},
    {1, P_ANY,           0,          0,          SETS_REG,                  "\x93"},
    {2, P_66,            FULL,       FULL,       0,                         "\x50\x51\x52\x53\xb4\xb5\xcf\xdc\xdd\xde\xdf"},
    {3, P_66,            FULL,       FULL,       0,                         "\x30\x31\x32\x33\x44\xce\xcf"},
    {0},
};
// clang-format on

struct prefix {
    unsigned size, map, implied;
    unsigned register_high, index_high, base_high; // what it adds to those numbers
    unsigned vector_size;
    bool is_evex, is_wide, is_broadcast;
};

// The prefixes hold their register bits inverted. The size is 0 if there is none.
static struct prefix prefix_read(const uint8_t *code)
{
    unsigned bits = (uint8_t)~code[1];
    if (code[0] == VEX_SHORT)
        return (struct prefix){2, 1, 1U << (code[1] & 3), bits >> 4 & 8, .vector_size = 16U << (code[1] >> 2 & 1)};
    struct prefix prefix = {3,
                            code[1] & 0x1f,
                            1U << (code[2] & 3),
                            bits >> 4 & 8,
                            bits >> 3 & 8,
                            bits >> 2 & 8,
                            16U << (code[2] >> 2 & 1),
                            .is_wide = code[2] & 0x80};
    if (code[0] == VEX)
        return prefix;
    prefix.map = code[1] & 0x0f;
    if (code[0] != EVEX || !(code[2] & 4) || !prefix.map || prefix.map == 4 || prefix.map > LAST_MAP)
        return (struct prefix){0};
    prefix.size = 4;
    prefix.is_evex = true;
    prefix.is_broadcast = code[3] & 0x10;
    prefix.register_high += bits & 0x10;
    prefix.vector_size = 16U << (code[3] >> 5 & 3);
    return prefix;
}

static const struct form *form_find(const struct prefix *prefix, uint8_t opcode)
{
    static const struct form plain = {.narrow = FULL, .wide = FULL};
    for (const struct form *form = prefix->is_evex ? evex_forms : vex_forms; form->map; form++)
        if (form->map == prefix->map && (form->prefixes & prefix->implied) && opcode && strchr(form->opcodes, opcode))
            return form;
    return prefix->is_evex ? &plain : NULL;
}

static unsigned memory_size(const struct prefix *prefix, const struct form *form)
{
    int size = prefix->is_wide ? form->wide : form->narrow;
    if (prefix->is_broadcast)
        return 4U << prefix->is_wide;
    if (size == DUPLICATED)
        return prefix->vector_size == 16 ? 8 : prefix->vector_size;
    return size < 0 ? prefix->vector_size / (unsigned)-size : (unsigned)size;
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
    if (mode == 1) { // after EVEX it counts in units of what is accessed
        memory->number = (uint64_t)(int8_t)code[size] * (prefix->is_evex ? memory->size : 1);
        return size + 1;
    }
    int32_t displacement;
    if (!mode && has_base)
        return size;
    memcpy(&displacement, code + size, sizeof displacement);
    memory->number = (uint64_t)displacement;
    return size + sizeof displacement;
}

// A gather has an address for each element, and a broadcast half float has a size that the prefix does not give.
static bool address_is_known(const struct prefix *prefix, const struct form *form)
{
    bool may_be_half_float =
        prefix->map >= FIRST_HALF_FLOAT_MAP || (prefix->map == MAP_WITH_CONSTANT && prefix->implied == P_NONE);
    return !(form->traits & HAS_VECTOR_INDEX) && !(prefix->is_broadcast && may_be_half_float);
}

static void result_set(const struct prefix *prefix, const struct form *form, uint8_t modrm,
                       struct instruction *instruction)
{
    unsigned first = (modrm >> 3 & 7) + prefix->register_high, second = (modrm & 7) + prefix->base_high;
    bool is_to_memory = (form->traits & STORES) && modrm >> 6 != 3;
    if (is_to_memory)
        return;
    if (!(form->traits & (SETS_REG | SETS_RM))) {
        // Shifts, and stores to a register, name their result in other bits.
        instruction->changed_vectors = form->traits & (STORES | HAS_CONSTANT) ? UINT32_MAX : 1U << first;
        return;
    }
    int number = register_named((form->traits & SETS_REG ? first : second) & 15);
    instruction->operands[0] = (struct operand){OPERAND_REGISTER, number, REGISTER_NONE, WORD_SIZE, .is_written = true};
    instruction->changed_registers = 1U << number;
}

bool x86_64_avx512_decode(const uint8_t *bytes, size_t size, uint64_t address, struct instruction *instruction)
{
    uint8_t code[BYTES_MAX] = {0};
    bool is_thread_local = *bytes == THREAD_SEGMENT;
    size -= is_thread_local;
    memcpy(code, bytes + is_thread_local, size < sizeof code ? size : sizeof code);
    struct prefix prefix = prefix_read(code);
    const struct form *form = prefix.size ? form_find(&prefix, code[prefix.size]) : NULL;
    if (!form || (form->traits & IS_OF_APX)) // which works on the general registers
        return false;

    const uint8_t *modrm = code + prefix.size + 1;
    struct operand none = {.base = REGISTER_NONE, .index = REGISTER_NONE}, memory = none;
    bool has_memory = *modrm >> 6 != 3, is_relative = false;
    memory.size = memory_size(&prefix, form);
    unsigned length = prefix.size + 1 + (has_memory ? memory_decode(modrm, &prefix, &memory, &is_relative) : 1) +
                      (prefix.map == MAP_WITH_CONSTANT || (form->traits & HAS_CONSTANT));
    *instruction =
        (struct instruction){address, length + is_thread_local, .mnemonic = "(AVX-512)",
                             .needs_alignment = has_memory && (form->traits & ALIGNED), .operands = {none, none}};
    memory.type = OPERAND_MEMORY;
    memory.number += is_relative ? address + instruction->size : 0;
    memory.is_thread_local = is_thread_local;
    memory.is_written = form->traits & STORES;
    if (has_memory && address_is_known(&prefix, form))
        instruction->operands[!memory.is_written] = memory;
    result_set(&prefix, form, *modrm, instruction);
    // Nothing could say which slots of the frame a scatter has written.
    bool may_scatter_in_frame = (form->traits & HAS_VECTOR_INDEX) && memory.is_written &&
                                (memory.base == REGISTER_SP || memory.base == REGISTER_FP);
    return length <= size && !may_scatter_in_frame;
}

// A frame's registers, by their DWARF numbers.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define REGISTER_BIT(number) (1ULL << (number))

#if defined(__x86_64__)
#include "core/arch/x86_64/layout.h"
#elif defined(__aarch64__)
#include "core/arch/aarch64/layout.h"
#else
#error "Faultline supports x86-64 and aarch64"
#endif

// PAGE_BYTES is the smallest page, and the unit that memory is read in.
enum { WORD_SIZE = 8, HALF_WORD = WORD_SIZE / 2, PAGE_BYTES = 4096, REGISTER_NONE = -1 };

// After the program counter come the low halves of the vector registers that calls keep.
enum { REGISTER_FIRST_KEPT_VECTOR = REGISTER_PC + 1, REGISTER_COUNT = REGISTER_FIRST_KEPT_VECTOR + KEPT_VECTOR_COUNT };

#define REGISTERS_GENERAL (REGISTER_BIT(REGISTER_PC + 1) - 1)
#define REGISTERS_KEPT (REGISTERS_CALLEE_SAVED | (REGISTER_BIT(KEPT_VECTOR_COUNT) - 1) << REGISTER_FIRST_KEPT_VECTOR)

struct registers {
    uint64_t values[REGISTER_COUNT];
    uint64_t known;
    const uint8_t *vectors; // all of them in order, or NULL: no call keeps them whole
};

static inline bool register_is_known(const struct registers *registers, int number)
{
    return number >= 0 && number < REGISTER_COUNT && (registers->known >> number & 1);
}

static inline void register_set(struct registers *registers, int number, uint64_t value)
{
    registers->values[number] = value;
    registers->known |= REGISTER_BIT(number);
}

// For a caller's registers: forgets those that a call need not keep.
static inline void registers_forget_scratch(struct registers *registers)
{
    registers->known &= REGISTERS_KEPT | REGISTER_BIT(REGISTER_SP) | REGISTER_BIT(REGISTER_PC);
    registers->vectors = NULL;
}

static inline bool addresses_are_same(uint64_t left, uint64_t right)
{
    return address_untagged(left) == address_untagged(right);
}

// `vectors` may be NULL, and must last.
void registers_set_vectors(struct registers *registers, const uint8_t *vectors);
// They differ only for the kept vector registers. REGISTER_NONE for one that has no place among the values.
int register_from_dwarf(uint64_t dwarf_number);
int register_to_dwarf(int number);

// What the files of the decoder share. It reads the encodings itself, for Capstone 4 lacks the atomic, signing and SVE
// instructions that libc is full of, and says too little of sizes and of what is written.
#pragma once

#include "core/arch/instruction.h"

// Number 31 is the stack pointer in some fields, and reads as 0 in others.
enum { ZERO_REGISTER = 31 };

struct decoding {
    uint32_t word;
    uint64_t address;
    struct instruction parts[INSTRUCTION_MAX];
    size_t count;
};

static inline unsigned bits(const struct decoding *decoding, int high, int low)
{
    return decoding->word >> low & ((2U << (high - low)) - 1);
}

static inline bool bit(const struct decoding *decoding, int position)
{
    return decoding->word >> position & 1;
}

static inline uint64_t signed_bits(const struct decoding *decoding, int high, int low)
{
    uint64_t sign = 1ULL << (high - low);
    return (bits(decoding, high, low) ^ sign) - sign;
}

static inline bool matches(const struct decoding *decoding, uint32_t mask, uint32_t pattern)
{
    return (decoding->word & mask) == pattern;
}

// The three places where most instructions name a register.
static inline int destination_field(const struct decoding *decoding)
{
    return (int)bits(decoding, 4, 0);
}

static inline int first_field(const struct decoding *decoding)
{
    return (int)bits(decoding, 9, 5);
}

static inline int second_field(const struct decoding *decoding)
{
    return (int)bits(decoding, 20, 16);
}

#define NO_OPERAND ((struct operand){.base = REGISTER_NONE, .index = REGISTER_NONE})

struct operand constant_operand(uint64_t number, unsigned size);
// 31 is the stack pointer in the first, and the constant 0 in the second.
struct operand register_operand(int number, unsigned size);
struct operand value_operand(int number, unsigned size);
struct operand memory_operand(int base, uint64_t offset, unsigned size);

// Adds a part that only reads its operands.
struct instruction *part_add(struct decoding *decoding, enum operation operation, struct operand first,
                             struct operand second);
// Adds one that writes `to`. Where that is the constant 0, nothing is written and the operation is of no interest.
struct instruction *assignment_add(struct decoding *decoding, enum operation operation, struct operand to,
                                   struct operand from);
// Says that the part also changes this register, unless it is 31.
void part_change(struct instruction *part, int number);
enum condition condition_coded(unsigned code);

// The groups of encodings.
void arithmetic_with_constant_decode(struct decoding *decoding);
void arithmetic_with_registers_decode(struct decoding *decoding);
void access_decode(struct decoding *decoding);
void scalable_access_decode(struct decoding *decoding);
void control_decode(struct decoding *decoding);

// Machine instructions, reduced to what the analyses need.
//
// One that does several things, such as a load of two registers that also moves their base, is split into parts. Each
// takes a byte of the machine instruction as its address, and the last part takes the rest.
#pragma once

#include "core/arch/registers.h"
#include "core/base/vector.h"

enum { OPERANDS_MAX = 4 };

enum operation {
    OPERATION_OTHER,
    OPERATION_NOTHING,
    OPERATION_MOVE, // zero-extending, where the sizes differ
    OPERATION_MOVE_SIGNED,
    OPERATION_ADDRESS,
    OPERATION_ADD,
    OPERATION_SUBTRACT,
    OPERATION_SHIFT_LEFT,
    OPERATION_MULTIPLY, // the second operand by the third, plus a fourth if that is a register
    OPERATION_INSERT,   // the second operand's bits, where the third has them set
    OPERATION_DIVIDE,
    OPERATION_DIVIDE_SIGNED,
    OPERATION_COMPARE, // sets the flags by the first operand minus the second
    OPERATION_TEST,    // or by the bits that they share
    OPERATION_SELECT,  // the second operand if the condition holds, else the third
    OPERATION_PUSH,
    OPERATION_POP,
    OPERATION_LEAVE,
    OPERATION_CALL,
    OPERATION_JUMP,
    OPERATION_BRANCH, // by the flags, or by how a register that is its second operand compares with 0
    OPERATION_RETURN,
    OPERATION_STOP,
    OPERATION_TRAP, // exists in order to be refused
    OPERATION_BREAKPOINT,
    OPERATION_SYSTEM_CALL,
};

// What a branch or a selection asks of the last comparison.
enum condition {
    CONDITION_OTHER,
    CONDITION_EQUAL,
    CONDITION_UNEQUAL,
    CONDITION_LESS, // these four are signed
    CONDITION_LESS_OR_EQUAL,
    CONDITION_GREATER,
    CONDITION_GREATER_OR_EQUAL,
    CONDITION_BELOW,
    CONDITION_BELOW_OR_EQUAL,
    CONDITION_ABOVE,
    CONDITION_ABOVE_OR_EQUAL,
    CONDITION_ODD,
    CONDITION_EVEN,
    CONDITION_NEGATIVE, // the difference is
    CONDITION_NOT_NEGATIVE,
};

enum operand_type { OPERAND_OTHER, OPERAND_REGISTER, OPERAND_MEMORY, OPERAND_CONSTANT };

struct operand {
    enum operand_type type;
    int base, index; // a register operand is its base
    unsigned size;
    uint64_t scale;
    uint64_t number; // the displacement or the constant; relative ones are made absolute
    bool is_written, is_thread_local;
    uint8_t narrow_size; // if not 0, only so many bytes count of the index, or of a factor
    bool is_signed;      // and they are extended by their sign
};

struct instruction {
    uint64_t address;
    unsigned size;
    enum operation operation;
    enum condition condition;
    const char *mnemonic; // only for a decoder's own use
    bool has_more;        // another part follows
    bool needs_alignment;
    bool is_exclusive;          // a load or store that fails, to be tried again, if the thread is stopped in between
    bool is_atomic_update;      // what it stores depends on what was there, as with a compare-and-swap
    bool is_synchronising;      // an access that orders threads by itself
    bool checks_return_address; // against its signature
    bool repeats;               // for each element of a string
    bool is_clearing;           // a move of 0 by arithmetic, which sets the flags
    int trap_signal;            // of a trap or breakpoint that a signal frame has no record of, else 0
    uint64_t changed_registers; // by a call, all that the callee may change
    uint32_t changed_vectors;   // a bit for each vector register, not counting a callee's
    // In the first part, the last one is the memory that a later part accesses.
    struct operand operands[OPERANDS_MAX];
};

struct instructions VECTOR_OF(struct instruction);

// Appends up to the first byte that is no instruction.
void instructions_decode(struct arena *arena, const uint8_t *code, size_t size, uint64_t address,
                         struct instructions *instructions);
// The instruction that holds `address`, in a list sorted by address, or NULL.
const struct instruction *instructions_at(const struct instructions *instructions, uint64_t address);
// The first and the last part of the machine instruction, within its list.
const struct instruction *instruction_first_part(const struct instruction *part);
const struct instruction *instruction_last_part(const struct instruction *part);
// The memory that it writes, or NULL.
const struct operand *instruction_stored_operand(const struct instruction *instruction);
enum condition condition_negated(enum condition condition);
// Of two numbers of that size. Not for CONDITION_OTHER.
bool condition_holds(enum condition condition, uint64_t left, uint64_t right, unsigned size);
bool instruction_falls_through(const struct instruction *instruction);
// Whether other code than the next instruction may run after it.
bool instruction_ends_stretch(const struct instruction *instruction);
// Where a direct jump or branch leads, or 0.
uint64_t instruction_jump_target(const struct instruction *instruction);
bool operand_address(const struct operand *operand, const struct registers *registers, uint64_t *address);
// Whether an operand at `start` covers the address, whatever the tags of the two.
bool operand_holds(const struct operand *operand, uint64_t start, uint64_t address);
// The same for any of `size` bytes there.
bool operand_overlaps(const struct operand *operand, uint64_t start, uint64_t address, size_t size);
uint64_t number_truncate(uint64_t number, size_t size);
int64_t number_sign_extend(uint64_t number, size_t size);

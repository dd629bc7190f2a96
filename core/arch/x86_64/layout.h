// What of x86-64 must be known at compile time: registers by their DWARF numbers, and the sizes of records.
#pragma once

enum {
    REGISTER_RESULT = 0,
    REGISTER_THIRD_ARGUMENT = 1,
    REGISTER_SECOND_ARGUMENT = 4,
    REGISTER_FIRST_ARGUMENT = 5,
    REGISTER_FP = 6,
    REGISTER_SP = 7,
    REGISTER_PC = 16,
    REGISTER_COUNT = 17,
    ARGUMENT_REGISTER_COUNT = 6,
    REGISTERS_CALLEE_SAVED = 1 << 3 | 1 << REGISTER_FP | 0xf << 12,
};

enum { VECTOR_REGISTER_FIRST = 17, VECTOR_REGISTER_COUNT = 16, VECTOR_REGISTER_SIZE = 16 };
// The kernel's record of the floating-point state, and where the vector registers lie in it.
enum { FLOAT_STATE_SIZE = 512, FLOAT_STATE_VECTORS = 160 };

// Of a long double's 16 bytes, the rest are padding.
enum { LONG_DOUBLE_BYTES = 10 };

// At a function's entry, how far the stack pointer is below the CFA.
enum { CALL_PUSH_SIZE = 8 };

// Whether the stack pointer moves for the arguments of a call.
enum { ARGUMENTS_ARE_PUSHED = 1 };

// Where, from the thread pointer, the value of stack canaries is kept.
enum { STACK_GUARD_OFFSET = 0x28 };

enum { WORD_SIZE = 8, PAGE_BYTES = 4096, RED_ZONE = 128 };

// The kernel's signal frame, from the stack pointer at the return trampoline. It points at its floating-point state.
enum { SIGNAL_FRAME_REGISTERS = 40, SIGNAL_FRAME_FLOAT_STATE = 224, SIGNAL_FRAME_SIGINFO = 304 };
enum { MCONTEXT_WORDS = 23, USER_REGS_WORDS = 27 };

enum { INSTRUCTION_MAX = 15, CALL_SIZE_MAX = 7, SYSTEM_CALL_SIZE = 2, SIGNAL_RETURN_SIZE = 9 };

#define WIDE_VECTORS __attribute__((target("avx2")))

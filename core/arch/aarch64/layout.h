// What of aarch64 must be known at compile time. x86_64/layout.h explains the names.
#pragma once

enum {
    REGISTER_RESULT = 0,
    REGISTER_FIRST_ARGUMENT = 0,
    REGISTER_SECOND_ARGUMENT = 1,
    REGISTER_THIRD_ARGUMENT = 2,
    REGISTER_FOURTH_OF_SYSTEM_CALL = 3,
    REGISTER_FP = 29,
    REGISTER_LINK = 30,
    REGISTER_SP = 31,
    REGISTER_PC = 32,
    ARGUMENT_REGISTER_COUNT = 8,
};

#define REGISTERS_CALLEE_SAVED (0x7ffULL << 19)
// A linker may put code of its own between a call and its target, which uses the first two.
#define REGISTERS_CHANGED_BY_CALLING (REGISTER_BIT(16) | REGISTER_BIT(17) | REGISTER_BIT(REGISTER_LINK))

enum { VECTOR_REGISTER_FIRST = 64, VECTOR_REGISTER_COUNT = 32, VECTOR_REGISTER_SIZE = 16 };
enum { KEPT_VECTOR_FIRST = 8, KEPT_VECTOR_COUNT = 8 };
enum { FLOAT_STATE_SIZE = 528, FLOAT_STATE_VECTORS = 0 };

enum { LONG_DOUBLE_BYTES = 16 };

enum { CALL_PUSH_SIZE = 0, RED_ZONE = 0, LARGEST_PAGE_BYTES = 64 << 10 };

enum {
    ARGUMENTS_ARE_PUSHED = false,
    ADDRESSES_ARE_BUILT = true,
    UNOPTIMISED_CODE_HAS_FRAME_POINTER = false,
    THREAD_BLOCKS_LIE_BELOW = false,
    STOPS_REWIND_SYSTEM_CALLS = true,
    WATCHPOINTS_TRAP_FIRST = true,
    RESULT_LOADS_LOSE_THEIR_LINE = true,
    EDGES_MAY_LACK_RULES = true,
    CODE_MAY_BE_OUTLINED = true,
    LIBUNWIND_CAN_STEP = false, // before 1.7, it guesses wherever a return address is signed
};

enum { STACK_GUARD_OFFSET = 0, THREAD_VECTOR_OFFSET = 0 };

enum { SIGNAL_FRAME_REGISTERS = 304, SIGNAL_FRAME_FLOAT_STATE = 608, SIGNAL_FRAME_SIGINFO = 0 };
enum { SIGNAL_FRAME_POINTS_AT_FLOAT_STATE = false, MCONTEXT_WORDS = 104, USER_REGS_WORDS = 34 };

enum {
    INSTRUCTION_ALIGNMENT = 4,
    INSTRUCTION_MAX = 4,
    CALL_SIZE_MAX = 4,
    SYSTEM_CALL_SIZE = 4,
    SIGNAL_RETURN_SIZE = 8
};

static inline uint64_t own_thread_pointer(void)
{
    uint64_t pointer;
    __asm__("mrs %0, tpidr_el0" : "=r"(pointer));
    return pointer;
}

// The top byte is free for a tag. Bit 55 says whether the address is the kernel's, whose top byte counts.
static inline uint64_t address_untagged(uint64_t address)
{
    return address >> 55 & 1 ? address : address & UINT64_MAX >> 8;
}

// Every processor has the one width that compilers use unasked.
#define WIDE_VECTORS

// What of x86-64 must be known at compile time: registers by their DWARF numbers, the sizes of records, and the ways
// in which processors differ. aarch64/layout.h has the same names.
#pragma once

enum {
    REGISTER_RESULT = 0,
    REGISTER_THIRD_ARGUMENT = 1,
    REGISTER_SECOND_ARGUMENT = 4,
    REGISTER_FIRST_ARGUMENT = 5,
    REGISTER_FP = 6,
    REGISTER_SP = 7,
    REGISTER_FOURTH_OF_SYSTEM_CALL = 10,
    REGISTER_PC = 16,
    REGISTER_LINK = REGISTER_PC, // a call leaves its return address in no register
    ARGUMENT_REGISTER_COUNT = 6,
};

#define REGISTERS_CALLEE_SAVED (REGISTER_BIT(3) | REGISTER_BIT(REGISTER_FP) | 0xfULL << 12)
// Those that a call may change on its way to the callee.
#define REGISTERS_CHANGED_BY_CALLING 0ULL

enum { VECTOR_REGISTER_FIRST = 17, VECTOR_REGISTER_COUNT = 16, VECTOR_REGISTER_SIZE = 16 };
enum { KEPT_VECTOR_FIRST = 0, KEPT_VECTOR_COUNT = 0 };
// The kernel's record of the floating-point state, and where the vector registers lie in it.
enum { FLOAT_STATE_SIZE = 512, FLOAT_STATE_VECTORS = 160 };

// Of a long double's 16 bytes, the rest are padding.
enum { LONG_DOUBLE_BYTES = 10 };

// At a function's entry, how far the stack pointer is below the CFA.
enum { CALL_PUSH_SIZE = 8 };
// What a function may use below its stack pointer.
enum { RED_ZONE = 128 };
enum { LARGEST_PAGE_BYTES = 4096 };

enum {
    ARGUMENTS_ARE_PUSHED = true,               // the stack pointer moves for the arguments of a call
    ADDRESSES_ARE_BUILT = false,               // in a register, by several instructions
    UNOPTIMISED_CODE_HAS_FRAME_POINTER = true, // and addresses its variables by that
    THREAD_BLOCKS_LIE_BELOW = true,            // the thread pointer
    STOPS_REWIND_SYSTEM_CALLS = false,         // so that a stopped thread is about to make its call again
    WATCHPOINTS_TRAP_FIRST = false,            // before the access, so the tracer must step over it
    RESULT_LOADS_LOSE_THEIR_LINE = false,      // to the epilogue, under gcc
    EDGES_MAY_LACK_RULES = false,              // for unwinding: a prologue and an epilogue
    CODE_MAY_BE_OUTLINED = false,              // by a compiler that is not asked to
    LIBUNWIND_CAN_STEP = true,
};

// From the thread pointer: the value of stack canaries, or 0 if a variable has it; and the vector of thread blocks.
enum { STACK_GUARD_OFFSET = 0x28, THREAD_VECTOR_OFFSET = 8 };

// The kernel's signal frame, from the stack pointer at the return trampoline.
enum { SIGNAL_FRAME_REGISTERS = 40, SIGNAL_FRAME_FLOAT_STATE = 224, SIGNAL_FRAME_SIGINFO = 304 };
enum { SIGNAL_FRAME_POINTS_AT_FLOAT_STATE = true, MCONTEXT_WORDS = 23, USER_REGS_WORDS = 27 };

enum {
    INSTRUCTION_ALIGNMENT = 1,
    INSTRUCTION_MAX = 15,
    CALL_SIZE_MAX = 7,
    SYSTEM_CALL_SIZE = 2,
    SIGNAL_RETURN_SIZE = 9
};

static inline uint64_t own_thread_pointer(void)
{
    uint64_t pointer;
    __asm__("mov %%fs:0, %0" : "=r"(pointer));
    return pointer;
}

// The address without the bits that the processor ignores.
static inline uint64_t address_untagged(uint64_t address)
{
    return address;
}

#define WIDE_VECTORS __attribute__((target("avx2")))

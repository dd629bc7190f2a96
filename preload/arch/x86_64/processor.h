// x86-64, for preload/arch/processor.h.
#pragma once

#include <linux/audit.h>

#define SECCOMP_ARCHITECTURE AUDIT_ARCH_X86_64
#define FIRST_LIBC_VERSION "GLIBC_2.2.5"

// Returns -errno on failure.
static inline long sys_call(long number, long a, long b, long c, long d, long e, long f)
{
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}

// Newer processors lack these five. Here they are the ones that a seccomp filter is likely to allow.
#define SYS_OPEN(path, flags) SYS(open, path, flags)
#define SYS_READLINK(path, buffer, size) SYS(readlink, path, buffer, size)
#define SYS_UNLINK(path) SYS(unlink, path)
#define SYS_DUP2(from, to) SYS(dup2, from, to)
#define SYS_POLL(waiting, milliseconds) SYS(poll, waiting, 1, milliseconds)

static inline uint64_t sys_thread_pointer(void)
{
    uint64_t pointer;
    __asm__("mov %%fs:0, %0" : "=r"(pointer));
    return pointer;
}

static inline void bytes_copy(void *to, const void *from, size_t size)
{
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}

static inline void bytes_fill(void *to, int byte, size_t size)
{
    __asm__ volatile("rep stosb" : "+D"(to), "+c"(size) : "a"(byte) : "memory");
}

// Signal frames. The first two are distances from the stack pointer that a handler starts with.
enum { FRAME_TO_CONTEXT = 8, FRAME_TO_INFO = 312, FRAME_ALIGNMENT = 64, BELOW_STACK_POINTER_IN_USE = 128 };
enum { SIGNAL_FRAME_GUESS = 4096, SIGNAL_FRAME_MAX = 12 << 10 };
#define SIGNAL_RETURN_CODE 0x0f0000000fc0c748 // mov $15, %rax; syscall

// As indexes into the words of an mcontext_t.
enum { CONTEXT_PC = REG_RIP, CONTEXT_SP = REG_RSP, CONTEXT_FP = REG_RBP };

// NULL if the frame has none.
static inline const void *context_vectors(const ucontext_t *context)
{
    return context->uc_mcontext.fpregs ? context->uc_mcontext.fpregs->_xmm : NULL;
}

// Unwinding, with the registers by their DWARF numbers.
enum { DWARF_FP = 6, DWARF_SP = 7, DWARF_RETURN_ADDRESS = 16, CODE_ALIGNMENT = 1, RETURN_ADDRESS_IS_PUSHED = 1 };

#define CALLERS_STACK_POINTER ((uint64_t)__builtin_frame_address(0) + 16)

static inline uint64_t return_address_strip(uint64_t address)
{
    return address;
}

// What before.S lays out on the stack. The caller's stack pointer lies just above it.
struct hooked_call {
    uint64_t arguments[6];
    uint64_t vector_count, frame_pointer, padding, return_address;
};

#define HOOK_ENTRY(function) "endbr64; lea " function "(%rip), %r11; jmp hook_before;"

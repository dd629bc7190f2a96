// aarch64, for preload/arch/processor.h.
#pragma once

#include <fcntl.h>
#include <linux/audit.h>
#include <time.h>

#define SECCOMP_ARCHITECTURE AUDIT_ARCH_AARCH64
#define FIRST_LIBC_VERSION "GLIBC_2.17"

// Returns -errno on failure.
static inline long sys_call(long number, long a, long b, long c, long d, long e, long f)
{
    register long x0 __asm__("x0") = a, x1 __asm__("x1") = b, x2 __asm__("x2") = c, x3 __asm__("x3") = d;
    register long x4 __asm__("x4") = e, x5 __asm__("x5") = f, x8 __asm__("x8") = number;
    __asm__ volatile("svc #0" : "+r"(x0) : "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5), "r"(x8) : "memory");
    return x0;
}

// The kernel has only the successors of these five.
#define SYS_OPEN(path, flags) SYS(openat, AT_FDCWD, path, flags)
#define SYS_READLINK(path, buffer, size) SYS(readlinkat, AT_FDCWD, path, buffer, size)
#define SYS_UNLINK(path) SYS(unlinkat, AT_FDCWD, path)
#define SYS_DUP2(from, to) SYS(dup3, from, to)
#define SYS_POLL(waiting, milliseconds)                                                                                \
    SYS(ppoll, waiting, 1, (&(struct timespec){(milliseconds) / 1000, (milliseconds) % 1000 * 1000000}))

static inline uint64_t sys_thread_pointer(void)
{
    return (uint64_t)__builtin_thread_pointer();
}

// Volatile, or the compiler would make calls of memcpy and memset of them.
static inline void bytes_copy(void *to, const void *from, size_t size)
{
    typedef uint64_t __attribute__((aligned(1), may_alias)) any_word;
    size_t at = 0;
    for (; size - at >= sizeof(any_word); at += sizeof(any_word))
        *(volatile any_word *)((char *)to + at) = *(const any_word *)((const char *)from + at);
    for (; at < size; at++)
        ((volatile char *)to)[at] = ((const char *)from)[at];
}

static inline void bytes_fill(void *to, int byte, size_t size)
{
    for (size_t at = 0; at < size; at++)
        ((volatile char *)to)[at] = (char)byte;
}

// Signal frames. The first two are distances from the stack pointer that a handler starts with.
enum { FRAME_TO_CONTEXT = 128, FRAME_TO_INFO = 0, FRAME_ALIGNMENT = 16, BELOW_STACK_POINTER_IN_USE = 0 };
// A frame grows with the length of SVE's vectors, and with SME's matrix by up to 64 KiB more.
enum { SIGNAL_FRAME_GUESS = 5120, SIGNAL_FRAME_MAX = 80 << 10 };
#define SIGNAL_RETURN_CODE 0xd4000001d2801168 // mov x8, #139; svc #0

// As indexes into the words of an mcontext_t.
enum { CONTEXT_PC = 33, CONTEXT_SP = 32, CONTEXT_FP = 30 };

// NULL if the frame has none.
static inline const void *context_vectors(const ucontext_t *context)
{
    const struct fpsimd_context *first = (const void *)context->uc_mcontext.__reserved;
    return first->head.magic == FPSIMD_MAGIC ? first->vregs : NULL;
}

// Unwinding, with the registers by their DWARF numbers.
enum { DWARF_FP = 29, DWARF_SP = 31, DWARF_RETURN_ADDRESS = 30, CODE_ALIGNMENT = 4, RETURN_ADDRESS_IS_PUSHED = 0 };

// The frame pointer is at no fixed distance from it, and clang's __builtin_dwarf_cfa gives only that.
#ifndef __clang__
#define CALLERS_STACK_POINTER ((uint64_t)__builtin_dwarf_cfa())
#elif __has_builtin(__builtin_sponentry)
#define CALLERS_STACK_POINTER ((uint64_t)__builtin_sponentry())
#else
void *stack_pointer_on_entry(void) __asm__("llvm.sponentry.p0i8");
#define CALLERS_STACK_POINTER ((uint64_t)stack_pointer_on_entry())
#endif

// Takes off the signature of pointer authentication. A processor without that does nothing for this instruction.
static inline uint64_t return_address_strip(uint64_t address)
{
    register uint64_t link __asm__("x30") = address;
    __asm__("hint #7" : "+r"(link)); // xpaclri
    return link;
}

// What before.S lays out on the stack. The caller's stack pointer lies just above it.
struct hooked_call {
    uint64_t arguments[8];
    uint64_t result_address, padding, frame_pointer, return_address;
};

#define HOOK_ENTRY(function) "hint #34; adr x16, " function "; b hook_before;" // the hint is bti c

// What the test programs need of the processor.
#pragma once

#include <ucontext.h>

#ifdef __aarch64__
#define BREAKPOINT "brk #0"
#define UNDEFINED_INSTRUCTION "udf #0"
#define NO_INSTRUCTION ".inst 0x00010000"
#define CONTEXT_STACK_POINTER(context) ((context)->uc_mcontext.sp)
// Only a handler with SA_SIGINFO is passed its context, but each starts on the frame that has it.
#define HANDLERS_CONTEXT(passed) ((void)(passed), (ucontext_t *)((char *)__builtin_dwarf_cfa() + 128))

static inline __attribute__((always_inline)) void raw_system_call(long number, long first, long second)
{
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = first, x1 __asm__("x1") = second;
    __asm__ volatile("svc #0" : "+r"(x0) : "r"(x8), "r"(x1) : "memory");
}
#else
#define BREAKPOINT "int3"
#define UNDEFINED_INSTRUCTION "ud2"
#define NO_INSTRUCTION ".byte 0x06"
#define CONTEXT_STACK_POINTER(context) ((context)->uc_mcontext.gregs[REG_RSP])
#define HANDLERS_CONTEXT(passed) (passed)

static inline __attribute__((always_inline)) void raw_system_call(long number, long first, long second)
{
    __asm__ volatile("syscall" : "+a"(number) : "D"(first), "S"(second) : "rcx", "r11", "memory");
}
#endif

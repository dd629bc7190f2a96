#include "preload/crash/assembly.h"

// Lays out a struct hooked_call, passes it to the function in r11, and jumps to what that returns.
BEGIN(hook_before)
    PUSH(%r11)
    PUSH(%rbp)
    PUSH(%rax)
    PUSH(%r9)
    PUSH(%r8)
    PUSH(%rcx)
    PUSH(%rdx)
    PUSH(%rsi)
    PUSH(%rdi)
    mov %rsp, %rdi
    call *%r11
    mov %rax, %r11
    POP(%rdi)
    POP(%rsi)
    POP(%rdx)
    POP(%rcx)
    POP(%r8)
    POP(%r9)
    POP(%rax)
    add $16, %rsp
    .cfi_adjust_cfa_offset -16
    jmp *%r11
END(hook_before)

.irp name, __sigsetjmp, setjmp, longjmp, _longjmp, siglongjmp, __longjmp_chk, getcontext, setcontext, swapcontext, \
    vfork, __cxa_throw, __cxa_init_primary_exception
    .globl \name
    .type \name, @function
\name:
    .cfi_startproc
    endbr64
    lea before_\name(%rip), %r11
    jmp hook_before
    .cfi_endproc
    .size \name, . - \name
.endr

    .section .note.GNU-stack, "", @progbits

#include "preload/arch/x86_64/assembly.h"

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

    .section .note.GNU-stack, "", @progbits

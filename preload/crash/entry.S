#include "preload/crash/assembly.h"

// Reaches signal_dispatch as if the kernel had called it, on the stack that signal_frame_move chose.
BEGIN(signal_entry)
    mov %rsp, %rcx
    PUSH(%rdi)
    PUSH(%rsi)
    PUSH(%rdx)
    call signal_frame_move
    POP(%rdx)
    POP(%rsi)
    POP(%rdi)
    add %rax, %rsi
    add %rax, %rdx
    add %rax, %rsp
    jmp signal_dispatch
END(signal_entry)

    .section .note.GNU-stack, "", @progbits

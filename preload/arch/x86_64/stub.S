#include "preload/arch/x86_64/assembly.h"
#include "preload/arch/stubs.h"

BEGIN(stub_code)
    .set index, 0
    .rept STUB_COUNT
    mov $index, %eax
    jmp .Lenter
    .p2align 4
    endbr64
    .set index, index + 1
    .endr
.Lenter:
    mov %rsp, %rcx
    PUSH(%rdi)
    PUSH(%rsi)
    PUSH(%rdx)
    mov %eax, %esi
    call stub_enter
    mov %rdx, %rcx
    POP(%rdx)
    POP(%rsi)
    POP(%rdi)
    add %rcx, %rsi
    add %rcx, %rdx
    add %rcx, %rsp
    jmp *%rax
END(stub_code)

    .section .note.GNU-stack, "", @progbits

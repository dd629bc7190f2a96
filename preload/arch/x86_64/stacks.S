// The moves from one stack to another, which C cannot express.
#include "preload/arch/x86_64/assembly.h"
#include <sys/syscall.h>

BEGIN(sys_clone)
    mov %rdx, -16(%rsi)
    mov %rcx, -8(%rsi)
    sub $16, %rsi
    mov %r8, %r10
    xor %edx, %edx
    mov $SYS_clone, %eax
    syscall
    test %rax, %rax
    jz 1f
    ret
1:  .cfi_undefined rip
    pop %rax
    pop %rdi
    call *%rax
    xor %edi, %edi
    mov $SYS_exit, %eax
    syscall
END(sys_clone)

BEGIN(sys_call_on_stack)
    PUSH(%rbp)
    .cfi_rel_offset rbp, 0
    mov %rsp, %rbp
    .cfi_def_cfa_register rbp
    mov %rdx, %rsp
    call *%rsi
    leave
    .cfi_def_cfa rsp, 8
    ret
END(sys_call_on_stack)

    .section .note.GNU-stack, "", @progbits

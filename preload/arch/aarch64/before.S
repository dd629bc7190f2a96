#include "preload/arch/aarch64/assembly.h"

// Lays out a struct hooked_call, passes it to the function in x16, and jumps to what that returns.
BEGIN(hook_before)
    stp x0, x1, [sp, #-96]!
    .cfi_adjust_cfa_offset 96
    stp x2, x3, [sp, #16]
    stp x4, x5, [sp, #32]
    stp x6, x7, [sp, #48]
    str x8, [sp, #64]
    stp x29, x30, [sp, #80]
    .cfi_rel_offset x29, 80
    .cfi_rel_offset x30, 88
    mov x0, sp
    blr x16
    mov x16, x0
    ldp x29, x30, [sp, #80]
    .cfi_restore x29
    .cfi_restore x30
    ldr x8, [sp, #64]
    ldp x6, x7, [sp, #48]
    ldp x4, x5, [sp, #32]
    ldp x2, x3, [sp, #16]
    ldp x0, x1, [sp], #96
    .cfi_adjust_cfa_offset -96
    br x16
END(hook_before)

    .section .note.GNU-stack, "", %progbits

#include "preload/arch/aarch64/assembly.h"
#include "preload/arch/stubs.h"

#define SIGNAL_RETURN_START 0xd2801168 // mov x8, #139
#define SIGINFO_SIZE 128

BEGIN(stub_code)
    .set index, 0
    .rept STUB_COUNT
    mov w9, #index
    b .Lenter
    .p2align 4
    CALL_TARGET
    .set index, index + 1
    .endr
.Lenter:
    mov x3, sp
    stp x29, x30, [sp, #-48]!
    .cfi_adjust_cfa_offset 48
    .cfi_rel_offset x29, 0
    .cfi_rel_offset x30, 8
    stp x0, x1, [sp, #16]
    str x2, [sp, #32]
    mov w1, w9
    // Without SA_SIGINFO the kernel passes no context. That it is the caller shows by the code that the call returns to.
    ldr w10, [x30]
    mov w11, #SIGNAL_RETURN_START & 0xffff
    movk w11, #SIGNAL_RETURN_START >> 16, lsl #16
    add x12, x3, #SIGINFO_SIZE
    cmp w10, w11
    csel x2, x12, x2, eq
    bl stub_enter
    mov x16, x0 // a handler that is marked as the target of calls takes a jump only through x16 or x17
    mov x17, x1
    ldr x2, [sp, #32]
    ldp x0, x1, [sp, #16]
    ldp x29, x30, [sp], #48
    .cfi_adjust_cfa_offset -48
    .cfi_restore x29
    .cfi_restore x30
    add x1, x1, x17
    add x2, x2, x17
    add x29, x29, x17 // the kernel points it at a frame record inside the signal frame
    add sp, sp, x17
    br x16
END(stub_code)

    .section .note.GNU-stack, "", %progbits

// The moves from one stack to another, which C cannot express.
#include "preload/arch/aarch64/assembly.h"
#include <sys/syscall.h>

BEGIN(sys_clone)
    mov x9, x2
    mov x10, x3
    mov x2, #0
    mov x3, #0
    mov x8, #SYS_clone
    svc #0
    cbz x0, 1f
    ret
1:  .cfi_undefined x30
    mov x29, #0
    mov x0, x10
    blr x9
    mov x0, #0
    mov x8, #SYS_exit
    svc #0
END(sys_clone)

BEGIN(sys_call_on_stack)
    stp x29, x30, [sp, #-16]!
    mov x29, sp
    .cfi_def_cfa x29, 16
    .cfi_offset x29, -16
    .cfi_offset x30, -8
    mov sp, x2
    blr x1
    mov sp, x29
    ldp x29, x30, [sp], #16
    .cfi_def_cfa sp, 0
    .cfi_restore x29
    .cfi_restore x30
    ret
END(sys_call_on_stack)

    .section .note.GNU-stack, "", %progbits

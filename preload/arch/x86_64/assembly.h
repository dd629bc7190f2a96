// Macros for the assembly files.
#pragma once

// clang-format off
#define BEGIN(name) .text; .globl name; .hidden name; .type name, @function; .p2align 4; name: .cfi_startproc; endbr64
#define END(name) .cfi_endproc; .size name, . - name
#define PUSH(reg) push reg; .cfi_adjust_cfa_offset 8
#define POP(reg) pop reg; .cfi_adjust_cfa_offset -8
// clang-format on

// Macros for the assembly files.
#pragma once

// clang-format off
#define CALL_TARGET hint #34 // bti c
#define BEGIN(name) .text; .globl name; .hidden name; .type name, %function; .p2align 4; name: .cfi_startproc; CALL_TARGET
#define END(name) .cfi_endproc; .size name, . - name
// clang-format on

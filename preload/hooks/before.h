// Hooks that act before a call and then leave the stack: for functions that return twice or never, take variable
// arguments, or may run a handler. The C function returns where to go on.
#pragma once

#include "preload/record/capture.h"

#define BEFORE(name)                                                                                                   \
    __asm__(".pushsection .text; .globl " #name "; .type " #name ", %function; .balign 4; " #name                      \
            ": .cfi_startproc;" HOOK_ENTRY("before_" #name) ".cfi_endproc; .size " #name ", . - " #name                \
                                                            "; .popsection");                                          \
    void *before_##name(struct hooked_call *call);                                                                     \
    void *before_##name(__attribute__((unused)) struct hooked_call *call)

static inline struct call_site hooked_call_site(const struct hooked_call *call)
{
    return (struct call_site){call->return_address, (uint64_t)(call + 1), call->frame_pointer};
}

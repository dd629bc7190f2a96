// From a signal frame to the notes that a core has of a thread.
#include "core/arch/x86_64/x86_64.h"

#include <elf.h>
#include <string.h>
#include <sys/ucontext.h>
#include <sys/user.h>

// The processor leaves the end of its first 512 bytes to software. A signal frame says there what follows, and a core
// has only the bits of the features.
enum { SOFTWARE_BYTES = 464 };

static struct user_regs_struct user_regs_of(const struct signal_context *context)
{
    const uint64_t *words = context->words;
    return (struct user_regs_struct){.rax = words[REG_RAX],
                                     .rbx = words[REG_RBX],
                                     .rcx = words[REG_RCX],
                                     .rdx = words[REG_RDX],
                                     .rsi = words[REG_RSI],
                                     .rdi = words[REG_RDI],
                                     .rbp = words[REG_RBP],
                                     .rsp = words[REG_RSP],
                                     .r8 = words[REG_R8],
                                     .r9 = words[REG_R9],
                                     .r10 = words[REG_R10],
                                     .r11 = words[REG_R11],
                                     .r12 = words[REG_R12],
                                     .r13 = words[REG_R13],
                                     .r14 = words[REG_R14],
                                     .r15 = words[REG_R15],
                                     .rip = words[REG_RIP],
                                     .eflags = words[REG_EFL],
                                     .cs = (uint16_t)words[REG_CSGSFS],
                                     .ss = words[REG_CSGSFS] >> 48,
                                     .fs_base = context->thread_pointer,
                                     .orig_rax = UINT64_MAX};
}

void x86_64_context_register_sets(struct arena *arena, const struct signal_context *context,
                                  struct register_set sets[REGISTER_SETS_MAX])
{
    struct user_regs_struct user = user_regs_of(context);
    sets[0] = (struct register_set){NT_PRSTATUS, sizeof user, arena_copy(arena, &user, sizeof user)};
    if (context->float_state_size < FLOAT_STATE_SIZE)
        return;
    struct _fpx_sw_bytes extent;
    memcpy(&extent, context->float_state + SOFTWARE_BYTES, sizeof extent);
    bool is_extended = extent.magic1 == FP_XSTATE_MAGIC1 && extent.xstate_size > FLOAT_STATE_SIZE &&
                       extent.xstate_size <= context->float_state_size;
    uint8_t *state = arena_copy(arena, context->float_state, is_extended ? extent.xstate_size : FLOAT_STATE_SIZE);
    memset(state + SOFTWARE_BYTES, 0, FLOAT_STATE_SIZE - SOFTWARE_BYTES);
    sets[1] = (struct register_set){NT_FPREGSET, FLOAT_STATE_SIZE, state};
    if (!is_extended)
        return;
    memcpy(state + SOFTWARE_BYTES, &extent.xstate_bv, sizeof extent.xstate_bv);
    sets[2] = (struct register_set){NT_X86_XSTATE, extent.xstate_size, state};
}

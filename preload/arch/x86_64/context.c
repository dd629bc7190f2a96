#include "preload/arch/processor.h"

enum { SYSTEM_CALL_SIZE = 2, BREAKPOINT_SIZE = 1 };

void context_prepare_move(ucontext_t *context, uint64_t distance)
{
    context->uc_mcontext.fpregs = (fpregset_t)((uint64_t)context->uc_mcontext.fpregs + distance);
}

void context_rewind_trap(ucontext_t *context, const siginfo_t *cause)
{
    if (cause->si_signo == SIGSYS)
        context->uc_mcontext.gregs[REG_RIP] -= SYSTEM_CALL_SIZE;
    else if (cause->si_signo == SIGTRAP && cause->si_code == SI_KERNEL)
        context->uc_mcontext.gregs[REG_RIP] -= BREAKPOINT_SIZE;
}

#include "preload/arch/processor.h"

enum { SYSTEM_CALL_SIZE = 4 };

// Long vectors do not fit in the frame's fixed part, and then a record there points at the rest.
void context_prepare_move(ucontext_t *context, uint64_t distance)
{
    unsigned char *records = context->uc_mcontext.__reserved;
    for (size_t at = 0; at + sizeof(struct extra_context) <= sizeof context->uc_mcontext.__reserved;) {
        struct extra_context *record = (void *)(records + at);
        if (record->head.magic == EXTRA_MAGIC)
            record->datap += distance;
        if (record->head.magic == EXTRA_MAGIC || !record->head.size)
            return;
        at += record->head.size;
    }
}

void context_rewind_trap(ucontext_t *context, const siginfo_t *cause)
{
    if (cause->si_signo == SIGSYS)
        context->uc_mcontext.pc -= SYSTEM_CALL_SIZE;
}

// Our alternate stack catches signals that, without the shim, would have been handled on the interrupted stack.
#include "preload/crash/fatal.h"
#include "preload/crash/signals.h"

#include <string.h>

enum { RED_ZONE = 128, XSAVE_ALIGNMENT = 64, XSAVE_NOTE_OFFSET = 464, KERNEL_FRAME_MAX = 1024 };

// Zero where the frame is not the kernel's own, as under ThreadSanitizer or an emulator.
static uint64_t frame_size(const ucontext_t *context, const char *frame)
{
    const char *float_state = (const char *)context->uc_mcontext.fpregs;
    if ((const char *)context != frame + sizeof(void *) || float_state < frame ||
        float_state > frame + KERNEL_FRAME_MAX)
        return 0;
    const struct _fpx_sw_bytes *note = (const struct _fpx_sw_bytes *)(float_state + XSAVE_NOTE_OFFSET);
    return note->magic1 == FP_XSTATE_MAGIC1 ? (uint64_t)(float_state - frame) + note->extended_size : 0;
}

static bool frame_belongs_on_interrupted_stack(int number, const ucontext_t *context, const char *frame)
{
    const struct signal_thread *thread = &signal_thread_state;
    uint64_t alternate = (uint64_t)context->uc_stack.ss_sp, size = context->uc_stack.ss_size;
    uint64_t interrupted = (uint64_t)context->uc_mcontext.gregs[REG_RSP];
    if ((uint64_t)frame - alternate >= size || interrupted - alternate <= size)
        return false;
    if (!(program_actions[number].flags & SA_ONSTACK))
        return true;
    // Go asks the kernel for the alternate stack and adopts ours; its goroutine stacks have no room for a handler.
    return alternate == (uint64_t)thread->alternate_stack && !thread->small_program_stack.ss_size &&
           interrupted >= thread->stack_low && interrupted < thread->stack_high;
}

static bool range_is_writable(uint64_t start, uint64_t size)
{
    for (uint64_t offset = 0; offset < size; offset += PAGE_BYTES)
        if (!sys_writable(start + offset))
            return false;
    return sys_writable(start + size - sizeof(uint64_t));
}

int64_t signal_frame_move(int number, siginfo_t *info, ucontext_t *context, char *frame)
{
    uint64_t size = frame_size(context, frame);
    if (!size || !frame_belongs_on_interrupted_stack(number, context, frame))
        return 0;
    uint64_t below = (uint64_t)context->uc_mcontext.gregs[REG_RSP] - RED_ZONE - size;
    uint64_t distance = (below - (uint64_t)frame) & -(uint64_t)XSAVE_ALIGNMENT;
    char *moved = (char *)((uint64_t)frame + distance);
    if (!range_is_writable((uint64_t)moved, size)) {
        // No room for the handler: the kernel would have killed the process with this.
        static const siginfo_t no_room = {.si_signo = SIGSEGV, .si_code = SI_KERNEL};
        fatal_report_and_die(number == SIGSEGV ? info : &no_room, &no_room, context);
        signal_thread_state.is_dying = true;
        return 0;
    }
    context->uc_mcontext.fpregs = (fpregset_t)((uint64_t)context->uc_mcontext.fpregs + distance);
    memcpy(moved, frame, size);
    return (int64_t)distance;
}

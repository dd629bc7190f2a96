#include "preload/crash/altstack.h"

#include "preload/crash/startup.h"

#include <string.h>

static const stack_t no_stack = {.ss_flags = SS_DISABLE};

struct altstacks altstacks;
THREAD_LOCAL stack_t our_altstack;
THREAD_LOCAL struct stack_range own_stack;

bool altstack_is_ours(const stack_t *stack)
{
    return stack->ss_sp && stack->ss_sp == our_altstack.ss_sp;
}

void altstack_install(void)
{
    stack_t before = {0};
    if (startup.enabled && our_altstack.ss_sp && !__atomic_load_n(&altstacks.are_withdrawn, __ATOMIC_SEQ_CST))
        SYS(sigaltstack, &our_altstack, &before);
    if (before.ss_sp && !altstack_is_ours(&before))
        SYS(sigaltstack, &before, 0);
}

bool altstack_remove(void)
{
    stack_t present = {0};
    if (startup.enabled && our_altstack.ss_sp)
        SYS(sigaltstack, 0, &present);
    return altstack_is_ours(&present) && SYS(sigaltstack, &no_stack, 0) == 0;
}

// The program's stack may be stale, and a signal that cannot be delivered on it turns into SIGSEGV. So only SIGSEGV
// goes there, and only if the program has a handler that does.
bool altstack_suits(int number)
{
    return !altstacks.program_has_one || (number == SIGSEGV && altstacks.are_withdrawn) || altstacks.were_adopted;
}

static bool stack_holds(const stack_t *stack, uint64_t address)
{
    return address - (uint64_t)stack->ss_sp <= stack->ss_size;
}

static bool range_is_readable(uint64_t start, uint64_t size)
{
    for (uint64_t page = start & -(uint64_t)PAGE_BYTES; page < start + size; page += PAGE_BYTES)
        if (!sys_readable(page))
            return false;
    return true;
}

bool altstack_leave(int number, ucontext_t *context, const char *frame, int64_t *distance)
{
    const stack_t *stack = &context->uc_stack;
    uint64_t interrupted = context_words(context)[CONTEXT_SP];
    if (!stack_holds(stack, (uint64_t)frame) || stack_holds(stack, interrupted) || !altstack_is_ours(stack))
        return true;
    if (altstacks.were_adopted && !is_on_own_stack(interrupted)) // it may be a goroutine's
        return true;
    uint64_t top = (uint64_t)stack->ss_sp + stack->ss_size, size = top - (uint64_t)frame;
    uint64_t shift = (interrupted - BELOW_STACK_POINTER_IN_USE - top) & -(uint64_t)FRAME_ALIGNMENT;
    uint64_t moved = (uint64_t)frame + shift;
    if (number == SIGSEGV && startup.enabled && !range_is_readable(moved, size))
        return false;
    context_prepare_move(context, shift);
    if (!altstacks.were_adopted)
        context->uc_stack = no_stack; // as the handler expects; and its return then takes ours away
    memcpy((void *)moved, frame, size);
    *distance = (int64_t)shift;
    return true;
}

// Non-local jumps save and restore the kernel's mask inside libc, so the hidden part has to travel with them.
#include "preload/crash/signals.h"
#include "preload/crash/symbol.h"
#include "preload/hooks/before.h"

#include <setjmp.h>

// A jump buffer has room for 1,024 signals. libc uses its first few words, for the mask and the shadow stack.
enum { SPARE_WORD = 15 };

static void hidden_save(const struct hooked_call *call)
{
    ((struct __jmp_buf_tag *)call->arguments[0])->__saved_mask.__val[SPARE_WORD] = signal_thread()->hidden;
}

BEFORE(__sigsetjmp)
{
    if ((int)call->arguments[1])
        hidden_save(call);
    return NEXT_ADDRESS("__sigsetjmp");
}

BEFORE(setjmp)
{
    hidden_save(call);
    return NEXT_ADDRESS("setjmp");
}

#define JUMP(name)                                                                                                     \
    BEFORE(name)                                                                                                       \
    {                                                                                                                  \
        const struct __jmp_buf_tag *buffer = (const struct __jmp_buf_tag *)call->arguments[0];                         \
        if (buffer->__mask_was_saved)                                                                                  \
            signal_thread()->hidden = buffer->__saved_mask.__val[SPARE_WORD] & FAULT_SIGNALS;                          \
        return NEXT_ADDRESS(#name);                                                                                    \
    }

JUMP(longjmp)
JUMP(_longjmp)
JUMP(siglongjmp)
JUMP(__longjmp_chk)

// The program may read and edit a context's mask, so a context gets the whole of it.
BEFORE(getcontext)
{
    signal_mask_reveal();
    return NEXT_ADDRESS("getcontext");
}

BEFORE(setcontext)
{
    signal_thread()->unhideable = FAULT_SIGNALS;
    signal_mask_reveal();
    return NEXT_ADDRESS("setcontext");
}

BEFORE(swapcontext)
{
    signal_thread()->unhideable = FAULT_SIGNALS;
    signal_mask_reveal();
    return NEXT_ADDRESS("swapcontext");
}

// sigaltstack: ours is in place whenever the program has none, and the program never sees it.
#include "preload/crash/signals.h"
#include "preload/crash/symbol.h"
#include "preload/record/thread.h"

#include <unistd.h>

enum { HANDLER_STACK_USE = 2048 };

EXPORT int sigaltstack(const stack_t *wanted, stack_t *previous)
{
    struct signal_thread *thread = &signal_thread_state;
    stack_t found;
    int result = NEXT(sigaltstack)(wanted, &found);
    if (result != 0)
        return result;
    if (found.ss_sp && found.ss_sp == thread->alternate_stack) {
        int running_on_it = found.ss_flags & SS_ONSTACK;
        found = thread->small_program_stack;
        found.ss_flags |= found.ss_size ? running_on_it : SS_DISABLE;
    }
    if (wanted) {
        bool is_off = wanted->ss_flags & SS_DISABLE;
        // The kernel accepts stacks that its own signal frame does not fit in.
        bool is_small = !is_off && thread->alternate_stack &&
                        wanted->ss_size < (size_t)sysconf(_SC_MINSIGSTKSZ) + HANDLER_STACK_USE;
        thread->small_program_stack = is_small ? *wanted : (stack_t){0};
        if (is_off || is_small)
            thread_alternate_stack_install();
    }
    if (previous)
        *previous = found;
    return 0;
}

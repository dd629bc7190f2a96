// The program's own alternate stacks. It never sees ours; see crash/altstack.h.
#include "preload/crash/altstack.h"

#include "preload/crash/startup.h"
#include "preload/crash/stub.h"
#include "preload/crash/symbol.h"
#include "preload/hooks/hooks.h"
#include "preload/record/thread.h"

enum { STACK_USE_BESIDE_FRAME = 1536, HANDLER_DEPTH_MAX = 32, GO_BUILD_ID_NOTE = 4 };

static THREAD_LOCAL stack_t program_stack;

EXPORT int sigaltstack(const stack_t *wanted, stack_t *previous)
{
    int result = NEXT(sigaltstack)(wanted, previous);
    if (result != 0)
        return result;
    if (wanted && startup.enabled) {
        program_stack = wanted->ss_flags & SS_DISABLE ? (stack_t){0} : *wanted;
        if (!program_stack.ss_size)
            altstack_install();
        else if (!__atomic_exchange_n(&altstacks.program_has_one, true, __ATOMIC_SEQ_CST))
            stand_ins_refresh();
    }
    if (previous && altstack_is_ours(previous))
        *previous = (stack_t){.ss_flags = SS_DISABLE};
    return 0;
}

// A handler's return puts back the alternate stack that the thread had at its start. A fiber may be running below one.
static bool may_be_inside_handler(struct call_site site)
{
    if (!is_on_own_stack(site.stack_pointer))
        return true;
    uint64_t addresses[HANDLER_DEPTH_MAX];
    size_t count = stack_capture(site, addresses, HANDLER_DEPTH_MAX);
    return count == 0 || count == HANDLER_DEPTH_MAX || action_is_restorer(addresses[count - 1]);
}

// Go asks the kernel for the thread's alternate stack and adopts ours. Its goroutines have no room for a handler.
static bool handler_is_gos(const void *handler)
{
    const struct link_map *module = module_at(handler);
    return module && (module_note(module, "Go", GO_BUILD_ID_NOTE).size || symbol_in(module, "_cgo_topofstack").address);
}

bool altstacks_withdraw(int number, const struct sigaction *action, struct call_site site)
{
    static bool has_onstack_handler, has_other_than_interrupt, one_may_be_left;
    bool is_onstack = action->sa_flags & SA_ONSTACK;
    if (is_onstack)
        has_onstack_handler = true;
    if (number != SIGINT)
        has_other_than_interrupt = true;
    if (!process_record.magic || !has_onstack_handler || (!is_onstack && altstacks.are_withdrawn))
        return false;
    bool is_gos = is_onstack && handler_is_gos((const void *)action->sa_handler);
    // Every Python sets such a handler for SIGINT alone, and would never have a stack overflow reported.
    if (!has_other_than_interrupt && !is_gos)
        return is_onstack;
    if (is_gos)
        altstacks.were_adopted = true;
    __atomic_store_n(&altstacks.are_withdrawn, true, __ATOMIC_SEQ_CST);
    if (altstacks.were_adopted || !startup.enabled || (altstack_remove() && may_be_inside_handler(site)))
        one_may_be_left = true;
    return is_onstack && !is_gos &&
           (one_may_be_left || __atomic_load_n(&altstacks.were_given_to_threads, __ATOMIC_SEQ_CST));
}

void altstack_catch_up(void)
{
    static THREAD_LOCAL bool has_caught_up;
    if (altstacks.are_withdrawn && !altstacks.were_adopted && altstacks.were_given_to_threads && !has_caught_up) {
        has_caught_up = true;
        altstack_remove();
    }
}

bool is_on_program_altstack(uint64_t address)
{
    return address - (uint64_t)program_stack.ss_sp < program_stack.ss_size;
}

bool altstack_is_cramped(void)
{
    uint64_t room = (uint64_t)__builtin_frame_address(0) - (uint64_t)program_stack.ss_sp;
    if (room >= program_stack.ss_size)
        return false;
    return room < signal_frame_size() + STACK_USE_BESIDE_FRAME;
}

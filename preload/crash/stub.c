#include "preload/crash/stub.h"

#include "preload/arch/stubs.h"
#include "preload/crash/altstack.h"
#include "preload/crash/signals.h"
#include "preload/crash/startup.h"

#define FLAGS_WE_CHANGE ((uint64_t)(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND | SA_RESTART | ACTION_HAS_RESTORER))

extern __attribute__((visibility("hidden"))) char stub_code[STUB_COUNT][STUB_BYTES];

static struct action stub_actions[STUB_COUNT];
static bool stub_is_ready[STUB_COUNT];
static int stubs_taken;

static void *stub_for(const struct action *action)
{
    for (int i = 0; i < STUB_COUNT; i++)
        if (__atomic_load_n(&stub_is_ready[i], __ATOMIC_ACQUIRE) && stub_actions[i].handler == action->handler &&
            stub_actions[i].flags == action->flags && stub_actions[i].mask == action->mask)
            return stub_code[i];
    int fresh = stubs_taken < STUB_COUNT ? __atomic_fetch_add(&stubs_taken, 1, __ATOMIC_RELAXED) : STUB_COUNT;
    if (fresh >= STUB_COUNT)
        return NULL;
    stub_actions[fresh] = *action;
    __atomic_store_n(&stub_is_ready[fresh], true, __ATOMIC_RELEASE);
    return stub_code[fresh];
}

void stub_wrap(int number, struct action *action)
{
    void *stub = stub_for(action);
    if (!stub)
        return;
    if (action->handler == (void *)SIG_DFL) {
        action->mask = ~0ULL; // no handler runs once a process is dying
        action->flags &= ~FLAGS_WE_CHANGE;
        action->flags |= SA_RESTART | (altstack_suits(number) ? SA_ONSTACK : 0U);
    }
    action->flags |= signal_is_watched(number) ? SA_SIGINFO : 0U;
    action->handler = stub;
    *action = action_as_from_libc(*action);
}

bool stub_unwrap(struct action *action)
{
    uint64_t index = ((uint64_t)action->handler - (uint64_t)stub_code) / STUB_BYTES;
    if (index >= STUB_COUNT)
        return false;
    const struct action *original = &stub_actions[index];
    action->handler = original->handler;
    action->mask = original->mask & ~(SIGNAL_BIT(SIGKILL) | SIGNAL_BIT(SIGSTOP));
    action->flags = (action->flags & ~FLAGS_WE_CHANGE) | (original->flags & FLAGS_WE_CHANGE);
    if (!(action->flags & ACTION_HAS_RESTORER))
        action->restorer = NULL;
    return true;
}

void action_reset(int number)
{
    struct action action = action_read(number);
    stub_unwrap(&action);
    action.handler = (void *)SIG_DFL;
    action_swap(number, action);
}

bool stand_in_is_set(int number)
{
    struct action action = action_read(number);
    return stub_unwrap(&action) && action.handler == (void *)SIG_DFL;
}

static bool default_replace(int number, struct action wanted, const void *expected_handler)
{
    struct action replaced = action_swap(number, wanted);
    if (replaced.handler != expected_handler) // it is inherited as ignored, or another thread was quicker
        action_swap(number, replaced);
    return replaced.handler == expected_handler;
}

static void stand_in_refresh(int number)
{
    struct action present = action_read(number), wanted = present;
    stub_unwrap(&wanted);
    if (wanted.handler != (void *)SIG_DFL)
        return;
    if (startup.enabled)
        stub_wrap(number, &wanted);
    default_replace(number, wanted, present.handler);
}

bool stand_ins_install(void)
{
    bool are_all_set = true;
    for (uint64_t left = WATCHED_SIGNALS; left; left &= left - 1) {
        struct action stand_in = {0};
        int number = __builtin_ctzll(left) + 1;
        stub_wrap(number, &stand_in);
        are_all_set &= default_replace(number, stand_in, (void *)SIG_DFL);
    }
    return are_all_set;
}

void stand_ins_refresh(void)
{
    for (uint64_t left = WATCHED_SIGNALS; left; left &= left - 1)
        stand_in_refresh(__builtin_ctzll(left) + 1);
}

// The kernel has just put the true default in place of a one-shot handler.
static void one_shot_follow(int number, int index, bool is_spent)
{
    struct action next = stub_actions[index];
    if (is_spent)
        next.handler = (void *)SIG_DFL;
    if (startup.enabled) {
        stub_wrap(number, &next);
        default_replace(number, next, (void *)SIG_DFL);
    }
}

struct stub_exit stub_enter(int number, int index, ucontext_t *context, char *frame)
{
    const struct stub_exit to_default = {(void *)signal_on_default, 0};
    struct stub_exit to_handler = {stub_actions[index].handler, 0};
    if (to_handler.handler == (void *)SIG_DFL)
        return to_default;
    if ((char *)context != frame + FRAME_TO_CONTEXT) // called by another handler, not by the kernel
        return to_handler;

    bool is_blocked = signal_counts_as_blocked(number, context);
    if (signal_is_watched(number) && (stub_actions[index].flags & SA_RESETHAND))
        one_shot_follow(number, index, !is_blocked);
    if (is_blocked)
        return to_default;
    bool has_room = altstack_leave(number, context, frame, &to_handler.distance);
    return has_room ? to_handler : to_default;
}

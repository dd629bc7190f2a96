#include "preload/record/thread.h"

#include "preload/crash/reserve.h"
#include "preload/crash/signals.h"
#include "preload/crash/startup.h"

#include <pthread.h>
#include <sys/resource.h>

// A free-list head carries a counter above the pointer, against reuse between a read and its compare-and-swap.
#define POINTER_MASK ((1ULL << 48) - 1)
#define UNLIMITED_STACK_GUESS (1ULL << 30)

static uint64_t free_slots;
static pthread_key_t exit_key;
static bool has_exit_key;

void thread_alternate_stack_install(void)
{
    char *ours = signal_thread_state.alternate_stack;
    SYS(sigaltstack, (&(stack_t){.ss_sp = ours, .ss_size = ALTERNATE_STACK_SIZE, .ss_flags = ours ? 0 : SS_DISABLE}),
        0);
}

// Changes our alternate stack without displacing one that the program or a sanitizer has set.
static void alternate_stack_change(char *ours)
{
    stack_t before = {0};
    stack_t wanted = {.ss_sp = ours, .ss_size = ALTERNATE_STACK_SIZE, .ss_flags = ours ? 0 : SS_DISABLE};
    SYS(sigaltstack, &wanted, &before);
    if (before.ss_sp && before.ss_sp != signal_thread_state.alternate_stack)
        SYS(sigaltstack, &before, 0);
    signal_thread_state.alternate_stack = ours;
}

void thread_setup_main(const void *stack_top)
{
    struct rlimit limit = {0};
    SYS(getrlimit, RLIMIT_STACK, &limit);
    uint64_t top = (uint64_t)stack_top,
             size = limit.rlim_cur < UNLIMITED_STACK_GUESS ? limit.rlim_cur : UNLIMITED_STACK_GUESS;
    // Under dlopen this may be another thread.
    if (top - (uint64_t)&limit < size) {
        signal_thread_state.stack_high = top;
        signal_thread_state.stack_low = top - size;
    }
    alternate_stack_change(reserve.main_alternate_stack);
}

void thread_slot_return(struct thread_slot *slot)
{
    slot->listed.tid = 0;
    uint64_t head = __atomic_load_n(&free_slots, __ATOMIC_RELAXED);
    do
        slot->next_free = (struct thread_slot *)(head & POINTER_MASK);
    while (!__atomic_compare_exchange_n(&free_slots, &head, ((head | POINTER_MASK) + 1) | (uint64_t)slot, true,
                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED));
}

static void thread_finish(void *slot)
{
    alternate_stack_change(NULL);
    thread_record.creation = 0;
    thread_slot_return(slot);
}

static void exit_key_create(void)
{
    has_exit_key = pthread_key_create(&exit_key, thread_finish) == 0;
}

struct thread_slot *thread_slot_take(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, exit_key_create);
    if (!has_exit_key)
        return NULL;
    for (uint64_t head = __atomic_load_n(&free_slots, __ATOMIC_ACQUIRE); head & POINTER_MASK;) {
        struct thread_slot *slot = (struct thread_slot *)(head & POINTER_MASK);
        if (__atomic_compare_exchange_n(&free_slots, &head, (head & ~POINTER_MASK) | (uint64_t)slot->next_free, true,
                                        __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE))
            return slot;
    }
    // The slot lies above its stack, out of reach of an overflow.
    char *stack = sys_map(ALTERNATE_STACK_SIZE + sizeof(struct thread_slot));
    if (!stack)
        return NULL;
    struct thread_slot *slot = (struct thread_slot *)(stack + ALTERNATE_STACK_SIZE);
    hold_list_add(&slot->listed);
    return slot;
}

void *thread_start(void *argument)
{
    struct thread_slot *slot = argument;
    struct signal_thread *thread = &signal_thread_state;
    thread->hidden = slot->hidden_signals;
    if (slot->must_conceal)
        signal_mask_conceal();
    // glibc puts a thread's control block at the top of its stack.
    uint64_t top = sys_thread_pointer();
    if (top - (uint64_t)&top < slot->stack_size) {
        thread->stack_high = top;
        thread->stack_low = top - slot->stack_size + PAGE_BYTES;
    }
    slot->listed.tid = (int)SYS(gettid);
    thread_record.creation = (uint64_t)&slot->creation;
    alternate_stack_change((char *)slot - ALTERNATE_STACK_SIZE);
    pthread_setspecific(exit_key, slot);
    return slot->start(slot->argument);
}

#include "preload/record/thread.h"

#include "preload/crash/altstack.h"
#include "preload/crash/reserve.h"
#include "preload/crash/startup.h"
#include "preload/crash/symbol.h"

#include <errno.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/resource.h>

// A free-list head carries a counter above the pointer, against reuse between a read and its compare-and-swap.
#define POINTER_MASK ((1ULL << 48) - 1)
#define UNLIMITED_STACK_GUESS (1ULL << 30)

// The pool grows by an eighth, so it needs few mappings and wastes little.
enum { SLOTS_ADDED_MIN = 4, GROWTH_DIVISOR = 8, KEYS_WITHOUT_ALLOCATION = 32 };
enum { ALTERNATE_STACK_MIN = 16 << 10, HANDLER_ROOM = 4 << 10 };

static uint64_t free_slots, slot_count;
static pthread_key_t exit_key;
static bool has_exit_key;

uint64_t signal_frame_size(void)
{
    int saved = errno;
    uint64_t size = getauxval(AT_MINSIGSTKSZ);
    errno = saved;
    return size ? size : SIGNAL_FRAME_GUESS;
}

static uint64_t alternate_stack_size(void)
{
    uint64_t needed = (signal_frame_size() + HANDLER_ROOM + PAGE_BYTES - 1) & -(uint64_t)PAGE_BYTES;
    return needed > ALTERNATE_STACK_MIN ? needed : ALTERNATE_STACK_MIN;
}

void thread_setup_main(const void *stack_top)
{
    struct rlimit limit = {0};
    SYS(getrlimit, RLIMIT_STACK, &limit);
    uint64_t top = (uint64_t)stack_top,
             size = limit.rlim_cur < UNLIMITED_STACK_GUESS ? limit.rlim_cur : UNLIMITED_STACK_GUESS;
    // Under dlopen this may be another thread.
    if (top - (uint64_t)&limit < size)
        own_stack = (struct stack_range){top - size, top};
    our_altstack = (stack_t){.ss_sp = reserve.main_alternate_stack, .ss_size = sizeof reserve.main_alternate_stack};
    altstack_install();
}

void thread_slot_return(struct thread_slot *slot)
{
    uint64_t head = __atomic_load_n(&free_slots, __ATOMIC_RELAXED);
    do
        slot->next_free = (struct thread_slot *)(head & POINTER_MASK);
    while (!__atomic_compare_exchange_n(&free_slots, &head, ((head | POINTER_MASK) + 1) | (uint64_t)slot, true,
                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED));
}

static void thread_finish(void *slot)
{
    if (!startup.enabled) // then the kernel keeps its stack, so nobody else may have it
        return;
    altstack_remove();
    our_altstack = (stack_t){0};
    thread_record.creation = 0;
    thread_slot_return(slot);
}

// The program keeps the low keys that it would have had; some use key 0 without making it.
static void exit_key_create(void)
{
    pthread_key_t keys[KEYS_WITHOUT_ALLOCATION];
    int count = 0;
    while (count < KEYS_WITHOUT_ALLOCATION && exit_key < KEYS_WITHOUT_ALLOCATION - 1 &&
           NEXT(pthread_key_create)(&keys[count], thread_finish) == 0)
        exit_key = keys[count++];
    for (int i = 0; i < count - 1; i++)
        NEXT(pthread_key_delete)(keys[i]);
    has_exit_key = count > 0;
}

static struct thread_slot *slots_add(void)
{
    uint64_t count = SLOTS_ADDED_MIN + __atomic_load_n(&slot_count, __ATOMIC_RELAXED) / GROWTH_DIVISOR;
    uint64_t stack_size = alternate_stack_size(), stride = stack_size + sizeof(struct thread_slot);
    char *stacks = sys_map(count * stride);
    if (!stacks)
        return NULL;
    __atomic_add_fetch(&slot_count, count, __ATOMIC_RELAXED);
    for (uint64_t i = 1; i < count; i++)
        thread_slot_return((struct thread_slot *)(stacks + i * stride + stack_size));
    return (struct thread_slot *)(stacks + stack_size);
}

struct thread_slot *thread_slot_take(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    NEXT(pthread_once)(&once, exit_key_create);
    if (!has_exit_key)
        return NULL;
    if (!altstacks.are_withdrawn)
        __atomic_store_n(&altstacks.were_given_to_threads, true, __ATOMIC_SEQ_CST);
    for (uint64_t head = __atomic_load_n(&free_slots, __ATOMIC_ACQUIRE); head & POINTER_MASK;) {
        struct thread_slot *slot = (struct thread_slot *)(head & POINTER_MASK);
        if (__atomic_compare_exchange_n(&free_slots, &head, (head & ~POINTER_MASK) | (uint64_t)slot->next_free, true,
                                        __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE))
            return slot;
    }
    return slots_add();
}

void thread_setup(struct thread_slot *slot)
{
    // glibc puts a thread's control block at the top of its stack.
    uint64_t top = sys_thread_pointer();
    if (top - (uint64_t)&top < slot->stack_size)
        own_stack = (struct stack_range){top - slot->stack_size + PAGE_BYTES, top};
    thread_record.creation = (uint64_t)&slot->creation;
    thread_record.start = (uint64_t)slot->start;
    uint64_t size = alternate_stack_size();
    our_altstack = (stack_t){.ss_sp = (char *)slot - size, .ss_size = size};
    altstack_install();
    NEXT(pthread_setspecific)(exit_key, slot);
}
